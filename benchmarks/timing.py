"""Timing whole processes, in turns, so that all of them meet the same load."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.memory import MemoryWatch

_SECONDS_FOR_A_CASE = 30  # no further round starts after this long


class Run(NamedTuple):
    root: Path
    command: Sequence[str]
    status: int = 0  # what it must exit with
    prints: str | None = None  # what its output must contain; "" for no output at all
    stdin: Callable[[], str] = str
    prepare: Callable[[], object] = str  # called before each run, and not timed


class Result(NamedTuple):
    seconds: float
    megabytes: float  # 0 where the platform does not say


def measure(runs: Sequence[Run], rounds: int) -> list[Result]:
    """Each run's best time and largest memory. The first round warms up, and is watched for memory, not timed."""
    deadline = time.monotonic() + _SECONDS_FOR_A_CASE
    samples = [[_once(run, is_watched=True) for run in runs]]
    for _ in range(rounds):
        samples.append([_once(run) for run in runs])
        if time.monotonic() > deadline:
            break
    return [
        Result(min(each.seconds for each in column[1:]), max(each.megabytes for each in column))
        for column in zip(*samples, strict=True)
    ]


def _once(run: Run, *, is_watched: bool = False) -> Result:
    run.prepare()
    text, pipe = run.stdin(), subprocess.PIPE
    start = time.perf_counter()
    with subprocess.Popen(run.command, cwd=run.root, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as process:
        assert process.stdin and process.stdout
        watch = MemoryWatch(process.pid) if is_watched else None
        process.stdin.write(text.encode())
        process.stdin.close()
        output = process.stdout.read().decode()
        megabytes = max(_wait(process), watch.finish() if watch else 0)
    seconds = time.perf_counter() - start
    is_expected = run.prints is None or (run.prints in output if run.prints else not output)
    if process.returncode != run.status or not is_expected:
        sys.exit(f"{run.command} exited {process.returncode}, and printed:\n{output[:2000]}")
    return Result(seconds, megabytes)


def _wait(process: "subprocess.Popen[bytes]") -> float:
    """The peak memory of the largest one among the process and its children."""
    if sys.platform == "win32":
        process.wait()
        return 0
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)

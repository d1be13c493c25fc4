"""What is measured, and the target for each."""

import shutil
import sys
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.repositories import BIG_FILE, NAMED_FUNCTION, UNNAMED_FILE, big_file, build, git, module_path
from benchmarks.timing import Run

FILES = 50_000
LOREHOOKS = shutil.which("lorehooks", path=Path(sys.executable).parent) or "lorehooks"
CHECK = [LOREHOOKS, "check"]
FLOOR = [
    sys.executable,
    "-c",
    "import subprocess; subprocess.run(['git', 'diff-index', '--cached', 'HEAD'], capture_output=True)",
]


class Case(NamedTuple):
    name: str
    run: Run
    beside: Run
    most: float  # times as long as `beside`
    is_slow: bool = False


def _staged(root: Path, path: str, text: str) -> Path:
    (root / path).write_text(text)
    git(root, "add", path)
    return root


def _large(folder: Path, learnings: int) -> Path:
    return build(folder / f"large-{learnings}", FILES, learnings)


def hook(folder: Path) -> Iterator[Case]:
    for learnings in (1000, 10_000):
        root = _staged(_large(folder, learnings), UNNAMED_FILE, "edited = True\n")
        floor, quiet = Run(root, FLOOR), Run(root, CHECK, prints="")
        yield Case(f"`check`, meeting none of {learnings:,} learnings", quiet, floor, 1.5)

        def commit_again(root: Path = root) -> None:
            git(root, "commit", "-qm", "Edit")
            _staged(root, UNNAMED_FILE, f"edited = {uuid.uuid4().int}\n")

        yield Case("The same, first time at a new HEAD", quiet._replace(prepare=commit_again), floor, 1.5)
        _staged(root, BIG_FILE, big_file(without=NAMED_FUNCTION))
        refusal = Run(root, CHECK, 1, "error[gone]")
        yield Case(f"`check`, refusing a deleted function, {learnings:,} learnings", refusal, floor, 4)


def cold(folder: Path) -> Iterator[Case]:
    root = _staged(_large(folder, 10_000), UNNAMED_FILE, "edited = True\n")
    run = Run(root, CHECK, prints="", prepare=lambda: shutil.rmtree(root / ".git/lorehooks", ignore_errors=True))
    yield Case("First run, nothing cached, 10,000 learnings", run, Run(root, FLOOR), 40, is_slow=True)


def docrot(folder: Path) -> Iterator[Case]:
    program = shutil.which("docrot", path=Path(sys.executable).parent) or shutil.which("docrot")
    if not program:
        print("`docrot` is not installed, so its row is left out: pip install docrot==0.1.0", file=sys.stderr)
        return
    root = _staged(build(folder / "small", 296, 1000), BIG_FILE, big_file(without=NAMED_FUNCTION))
    refusal, theirs = Run(root, CHECK, 1, "error[gone]"), Run(root, [program, "check"], 1, NAMED_FUNCTION)
    yield Case("That refusal beside `docrot check`: 1,000 notes, 1,300 files", refusal, theirs, 0.1, is_slow=True)


def _move(root: Path, files: int) -> None:
    git(root, "mv", "app", "lib")


def _reformat(root: Path, files: int, folder: str = "app") -> None:
    for number in range(files):
        file = root / module_path(number).replace("app", folder, 1)
        file.write_text("# Reformatted.\n" + file.read_text().replace("    ", "\t").replace(", ", ","))
    git(root, "add", "-A")


def _move_and_edit(root: Path, files: int) -> None:
    _move(root, files)
    _reformat(root, files, "lib")


def scaling(folder: Path) -> Iterator[Case]:
    changes: list[tuple[str, Callable[[Path, int], None] | None, list[str], int, str]] = [
        ("A move", _move, CHECK, 1, "fixable"),
        ("A reformat", _reformat, CHECK, 0, "note[changed]"),
        ("A move with edits", _move_and_edit, CHECK, 1, "fixable"),
        ("`status`", None, [LOREHOOKS, "status"], 0, "none stale"),
    ]
    for name, change, command, status, prints in changes:
        runs = []
        for files in (5000, 500):
            root = build(folder / f"scale-{files}", files, files)
            if change:
                change(root, files)
            runs.append(Run(root, command, status, prints))
        yield Case(f"{name}: 5,000 files and learnings, beside 500", runs[0], runs[1], 12, is_slow=True)


def agent(folder: Path) -> Iterator[Case]:
    from benchmarks.agent_cases import agent_cases  # which imports this module

    return agent_cases(folder)


GROUPS = {group.__name__: group for group in (hook, cold, docrot, scaling, agent)}

"""What is measured, and the target for each."""

import shutil
import sys
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.repositories import (
    BIG_FILE,
    NAMED_FUNCTION,
    UNNAMED_FILE,
    big_file,
    build,
    build_with_long_modules,
    forget,
    git,
    long_module,
    long_module_path,
    module_path,
)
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
    root = _staged(build(folder / "globs", FILES, 10_000, globs=500), UNNAMED_FILE, "edited = True\n")
    name = "`check`, meeting none of 10,000 learnings, 500 with a glob"
    yield Case(name, Run(root, CHECK, prints=""), Run(root, FLOOR), 1.5)


def cold(folder: Path) -> Iterator[Case]:
    root = _staged(_large(folder, 10_000), UNNAMED_FILE, "edited = True\n")
    run = Run(root, CHECK, prints="", prepare=partial(forget, root))
    yield Case("First run, nothing cached, 10,000 learnings", run, Run(root, FLOOR), 40, is_slow=True)
    root = build_with_long_modules(folder / "long", FILES, 10_000)
    floor, refusal = Run(root, FLOOR), Run(root, CHECK, 1, "error[gone]", prepare=partial(forget, root))
    _staged(root, long_module_path(0), long_module(0, without="task_0_0"))
    yield Case("A refusal, nothing cached, 10,000 learnings on 2,000 files", refusal, floor, 10)
    git(root, "reset", "-q", "--hard")
    git(root, "mv", "core", "lib")
    move = refusal._replace(prints="(10000 fixable")
    yield Case("Moving those 2,000 files of 50 functions, nothing cached", move, floor, 100, is_slow=True)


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


class Work(NamedTuple):
    """A command that meets every file of a repository."""

    name: str
    change: Callable[[Path, int], None] | None
    subcommand: str
    status: int
    prints: str

    def run(self, root: Path, files: int, program: str = LOREHOOKS) -> Run:
        build(root, files, files)
        if self.change:
            self.change(root, files)
        return Run(root, [program, self.subcommand], self.status, self.prints)


MOVE = Work("A move", _move, "check", 1, "fixable")
REFORMAT = Work("A reformat", _reformat, "check", 0, "")
MOVE_WITH_EDITS = Work("A move with edits", _move_and_edit, "check", 1, "fixable")
STATUS = Work("`status`", None, "status", 0, "none stale")


def scaling(folder: Path) -> Iterator[Case]:
    for work in (MOVE, REFORMAT, MOVE_WITH_EDITS, STATUS):
        large, small = (work.run(folder / f"scale-{files}", files) for files in (5000, 500))
        yield Case(f"{work.name}: 5,000 files and learnings, beside 500", large, small, 12, is_slow=True)

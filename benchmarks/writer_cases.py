"""The commands that write thousands of learnings at once."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.cases import LOREHOOKS, Case
from benchmarks.release import released_lorehooks
from benchmarks.repositories import build, git, module_path
from benchmarks.timing import Run

_MANY = 5000


def _moved(root: Path, count: int) -> None:
    build(root, count, count)
    git(root, "mv", "app", "lib")


def _documented(root: Path, count: int) -> None:
    build(root, count, 0)
    bullets = (f"- Never call `load_{n}` in `{module_path(n)}` without a key.\n" for n in range(count))
    (root / "NOTES.md").write_text("# Rules\n\n" + "".join(bullets))


def _run(root: Path, count: int, prepare: Callable[[Path, int], None], command: list[str], prints: str) -> Run:
    def afresh() -> None:
        prepare(root, count)
        shutil.rmtree(root / ".git/lorehooks", ignore_errors=True)

    afresh()
    return Run(root, command, prints=prints, prepare=afresh)


def writers(folder: Path) -> Iterator[Case]:
    for name, prepare, arguments, prints in (
        ("`fix` of 5,000 learnings", _moved, ["fix"], "Re-pointed"),
        ("`import --write` of 5,000 passages", _documented, ["import", "NOTES.md", "--write"], "Wrote and staged"),
    ):
        many, few = (folder / f"{arguments[0]}-{count}" for count in (_MANY, _MANY // 10))
        ours = _run(many, _MANY, prepare, [LOREHOOKS, *arguments], prints)
        tenth = _run(few, _MANY // 10, prepare, [LOREHOOKS, *arguments], prints)
        yield Case(f"{name}, beside 500", ours, tenth, 12, is_slow=True)
        released = ours._replace(command=[released_lorehooks(folder), *arguments])
        yield Case("The same, beside release 0.1.0", ours, released, 0.2, is_slow=True)

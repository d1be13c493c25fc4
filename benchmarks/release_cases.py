"""Large jobs, beside release 0.1.0 doing the same in a repository of its own."""

import json
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.cases import FILES, LOREHOOKS, MOVE_WITH_EDITS, REFORMAT, STATUS, Case
from benchmarks.release import released_lorehooks
from benchmarks.repositories import (
    BIG_FILE,
    NAMED_FUNCTION,
    big_file,
    build,
    forget,
    git,
    long_module,
    long_module_path,
)
from benchmarks.timing import Run


def release(folder: Path) -> Iterator[Case]:
    sides = [("", LOREHOOKS), ("-0.1.0", released_lorehooks(folder))]
    for work, most in ((REFORMAT, 0.333), (MOVE_WITH_EDITS, 0.333), (STATUS, 0.5)):
        ours, theirs = (work.run(folder / f"scale-5000{suffix}", 5000, program) for suffix, program in sides)
        theirs = theirs._replace(prints=work.prints or None)  # it has a note for every file that changed
        yield Case(f"{work.name}: 5,000 files and learnings, beside 0.1.0", ours, theirs, most, is_slow=True)
    ours, theirs = (_first_start(folder / f"large-10000{suffix}", program) for suffix, program in sides)
    yield Case("An agent's first session start, 10,000 learnings, beside 0.1.0", ours, theirs, 0.333, is_slow=True)
    ours, theirs = (_crowded_deletion(folder / f"crowded{suffix}", program) for suffix, program in sides)
    yield Case("A deleted name beside 3,000 added files, beside 0.1.0", ours, theirs, 0.2, is_slow=True)


def _first_start(root: Path, program: str) -> Run:
    def event() -> str:
        fields = {"hook_event_name": "SessionStart", "source": "startup"}
        return json.dumps({"session_id": str(uuid.uuid4()), "cwd": str(root), **fields})

    build(root, FILES, 10_000)
    return Run(root, [program, "agent-hook"], 0, "10000 learnings", event, partial(forget, root))


def _crowded_deletion(root: Path, program: str) -> Run:
    """Each added file has 50 functions, any of which the deleted one could have become."""
    build(root, 100, 100)
    (root / BIG_FILE).write_text(big_file(without=NAMED_FUNCTION))
    for number in range(3000):
        file = root / long_module_path(number, "added")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(long_module(number))
    git(root, "add", "-A")
    return Run(root, [program, "check"], 1, "error[gone]")

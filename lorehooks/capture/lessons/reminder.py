"""When to ask an agent for lessons: after a turn in which it edited code, and not too often."""

import contextlib
import os
import time

from lorehooks.base.errors import LoreError
from lorehooks.capture.projects import LESSONS_FILE, is_code, project_root
from lorehooks.capture.state_files import clear_mark, mark_path, marks_under, read_mark, set_mark, written_at

_THROTTLE_VARIABLES = ("LOREHOOKS_LESSONS_THROTTLE_MIN", "FUSE_LESSONS_THROTTLE_MIN")
_THROTTLE_MINUTES = 5


def record_edit(conversation: str, path: str) -> None:
    folder = os.path.dirname(path)
    if path.replace("\\", "/").endswith("/" + LESSONS_FILE):
        restart_throttle(os.path.realpath(os.path.dirname(folder)))
    elif is_code(path) and (root := project_root(folder)):
        set_mark(mark_path("edited", conversation, root), root)


def restart_throttle(root: str) -> None:
    with contextlib.suppress(LoreError):
        set_mark(mark_path("quiet", root))


def end_turn(conversation: str, *, may_ask: bool) -> list[str]:
    """The projects to ask about now. The turn's edits are forgotten either way."""
    due = []
    for mark in marks_under(mark_path("edited", conversation)):
        root, edited = read_mark(mark), written_at(mark)
        clear_mark(mark)
        if may_ask and os.path.isdir(root) and _is_due(root, edited):
            restart_throttle(root)
            due.append(root)
    return sorted(due)


def _is_due(root: str, edited: float) -> bool:
    # The file's own time also shows a lesson that was written from a shell, which fires no edit hook.
    if edited <= written_at(os.path.join(root, LESSONS_FILE)) <= time.time():
        return False
    return abs(time.time() - written_at(mark_path("quiet", root))) >= _throttle_minutes() * 60


def _throttle_minutes() -> float:
    for variable in _THROTTLE_VARIABLES:
        with contextlib.suppress(ValueError):
            if (minutes := float(os.environ.get(variable, ""))) >= 0:
                return minutes
    return _THROTTLE_MINUTES

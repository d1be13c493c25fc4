"""The commands that clear a verdict. Whatever comes from a learning is quoted for the shell."""

from collections.abc import Iterable, Sequence

from lorehooks.base.model import Learning, Touch, Verdict
from lorehooks.reports.shell import from_root, quoted


def replace_command(learning: Learning) -> str:
    return f'{note_command(learning)} --touches "<path#symbol>" "<advice>"'


def keep_command(learning: Learning, touch: str) -> str:
    """A successor with the same advice, on the code that remains."""
    return f"{note_command(learning)} --touches {from_root(touch)}"


def retire_command(learning: Learning) -> str:
    return f'{note_command(learning)} --retire "<reason>"'


def note_command(learning: Learning) -> str:
    return f"lorehooks note --replaces {quoted(learning.id)}"


def is_fixable(verdicts: Sequence[Verdict]) -> bool:
    """`fix` edits a touch, so it cannot help where the change has dropped the touch or its learning."""
    return all(verdict.fate.state == "moved" and verdict.is_listed for verdict in verdicts)


def fix_command(from_ref: str | None = None) -> str:
    return f"lorehooks fix --from-ref {quoted(from_ref)}" if from_ref else "lorehooks fix"


def repoint_command(touch: Touch, to: str | None = None) -> str:
    old = f"./{touch.written}" if touch.written.startswith("-") else touch.written
    return f"lorehooks fix {quoted(old)} --to " + (from_root(to) if to else '"<path#symbol>"')


def stage_command(files: Iterable[str]) -> str:
    return f"git add -- {' '.join(map(from_root, files))}"

"""A verdict's facts as words, for every report."""

from lorehooks.base.model import Verdict

CUT_SHORT = "the search for a move was cut short, as the change is too large"

_CHANGES = {
    "body": "has a different body or signature",
    "namesake": "was deleted, though another of that name remains",
    "hidden": "is hidden by a syntax error, so only its header was looked for",
}
_MOVES = {"none": "the body is unchanged", "body": "the body is edited"}


def name_of(verdict: Verdict) -> str:
    """The qualified name of what the touch named, or else its path."""
    return ".".join(verdict.fate.pinned or verdict.touch.symbol) or verdict.touch.path


def how_changed(verdict: Verdict) -> str:
    """For a `changed` verdict, the words that follow its name."""
    if removed := verdict.fate.removed:
        labels = ", ".join(f"`{'.'.join(name)}`" for name in removed)
        return f"no longer declares {labels}, which the learning mentions"
    return _CHANGES.get(verdict.fate.difference or "", "changed")


def how_moved(verdict: Verdict) -> str:
    """For a declaration that moved, whether its code is the same."""
    return _MOVES.get(verdict.fate.difference or "", "") if verdict.fate.state == "moved" else ""


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def detail(verdict: Verdict) -> str:
    fate = verdict.fate
    excuse = fate.broken_in and f"already so in {fate.broken_in[:10]}"
    return "; ".join(filter(None, [_event(verdict), how_moved(verdict), CUT_SHORT * fate.is_cut_short, excuse]))


def _event(verdict: Verdict) -> str:
    fate, touch = verdict.fate, verdict.touch
    subject = f"`{name_of(verdict)}`" if touch.symbol else touch.path
    if fate.absence:
        return fate.absence
    if fate.state == "changed":
        return f"{subject} {how_changed(verdict)}"
    if fate.difference == "namespace":
        return f"{subject} is in another namespace now"
    if fate.state == "moved" and fate.now:
        return f"{subject} is now {fate.to}" if fate.pinned else f"{touch.path} is now {fate.now.path}"
    return f"{subject} was deleted"

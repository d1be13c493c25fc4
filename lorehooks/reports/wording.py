"""A verdict's facts as words, for every report."""

from collections.abc import Sequence

from lorehooks.base.model import Loss, Verdict
from lorehooks.base.touches import parse_name

CUT_SHORT = "the search for a move was cut short, as the change is too large"

_MOST_LOSSES = 3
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
    if verdict.fate.values in verdict.fate.lost:
        return "changed"  # the evidence gives both values
    if values := verdict.fate.values:
        return f"was `{values[0]}`, and is now `{values[1]}`"
    return _CHANGES.get(verdict.fate.difference or "", "changed")


def evidence(verdict: Verdict) -> str:
    """For a `changed` verdict, what the learning says that the code no longer does. Empty if there is nothing."""
    return _losses(verdict.fate.lost if verdict.fate.state == "changed" else ())


def further_evidence(verdict: Verdict) -> str:
    """The same, less the removed declarations that `how_changed` names."""
    fate = verdict.fate
    return _losses(
        [loss for loss in fate.lost if fate.state == "changed" and parse_name(loss.text) not in fate.removed]
    )


def _losses(lost: Sequence[Loss]) -> str:
    clauses = []
    for loss in lost[:_MOST_LOSSES]:
        now = f"the code now has `{loss.instead}`" if loss.instead else "which is gone"
        clauses.append(f"the learning says `{loss.text}`, {now}")
    return "; ".join(clauses) + (f"; and {len(lost) - len(clauses)} more" if lost[_MOST_LOSSES:] else "")


def quote_loss(verdict: Verdict) -> str:
    """For a quote that is lost, the words that follow the name of what had it."""
    loss = verdict.fate.lost[0]
    return f"no longer has `{loss.text}`" + (f"; `{loss.instead}` stands there now" if loss.instead else "")


def how_moved(verdict: Verdict) -> str:
    """For a declaration that moved, whether its code is the same."""
    return _MOVES.get(verdict.fate.difference or "", "") if verdict.fate.state == "moved" else ""


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def detail(verdict: Verdict) -> str:
    fate = verdict.fate
    excuse = fate.broken_in and f"already so in {fate.broken_in[:10]}"
    fallback = fate.fallback and f"judged by the whole word, as {fate.fallback}"
    clauses = [_event(verdict), how_moved(verdict), further_evidence(verdict)]
    return "; ".join(filter(None, [*clauses, CUT_SHORT * fate.is_cut_short, fallback, excuse]))


def _event(verdict: Verdict) -> str:
    fate, touch = verdict.fate, verdict.touch
    subject = f"`{name_of(verdict)}`" if touch.symbol else touch.path
    if fate.absence:
        return fate.absence
    if fate.state == "changed":
        return f"{subject} {how_changed(verdict)}"
    if fate.lost:
        return f"{subject} {quote_loss(verdict)}"
    if fate.difference == "namespace":
        return f"{subject} is in another namespace now"
    if fate.state == "moved" and fate.now:
        return f"{subject} is now {fate.to}" if fate.pinned else f"{touch.path} is now {fate.now.path}"
    return f"{subject} was deleted"

"""The mentions that a change breaks: they held before, do not after, and their document still has them."""

from collections.abc import Iterator

from lorehooks.base.model import BrokenMention, Touch
from lorehooks.evidence.documents.reading import Claim, claims, has_only_moved, lives_on, touch_of
from lorehooks.evidence.documents.survivors import are_leftovers, parts_of, vanished
from lorehooks.evidence.documents.suspects import Suspects
from lorehooks.evidence.resolver import Resolver
from lorehooks.evidence.trace import Tracer
from lorehooks.prose.cues import MEMBER, NAME, SCRIPT, cues


def broken_mentions(tracer: Tracer, suspects: Suspects) -> list[BrokenMention]:
    pairs = [pair for file in suspects.documents for pair in _kept(tracer, file, suspects.cues)]
    before, after = tracer.before.snapshot, tracer.after.snapshot
    named = {old.mention.symbol for old, _ in pairs if old.is_name}
    gone = {name for name, uses in vanished(after, named).items() if are_leftovers(uses, before)}
    was, now = Resolver(tracer.before, (), gone), Resolver(tracer.after, ())
    found = (_judged(tracer, old, new, was, now) for old, new in pairs if not old.is_name or old.mention.symbol in gone)
    return [mention for mention in found if mention]


def _kept(tracer: Tracer, file: str, lost: set[str]) -> Iterator[tuple[Claim, Claim]]:
    """Each mention that the document has before and after, if the change may concern it."""
    fate = None if tracer.after.snapshot.entry(file) else tracer.trace(Touch(file, file))
    new_file = fate.to if fate else file
    if not new_file:
        return
    earlier: dict[object, Claim] = {}
    for claim in claims(tracer.before.snapshot, file) or ():
        earlier[claim.mention, claim.spot.headings] = claim
        earlier.setdefault(claim.mention, claim)
    for claim in claims(tracer.after.snapshot, new_file) or ():
        old = earlier.get((claim.mention, claim.spot.headings)) or earlier.get(claim.mention)
        if old and (_is_concerned(claim, lost) or (new_file != file and claim.mention.form == "link")):
            yield old, claim


def _is_concerned(claim: Claim, lost: set[str]) -> bool:
    mention = claim.mention
    marks = [SCRIPT] if mention.form == "script" else [NAME, MEMBER]
    if not lost.isdisjoint(mark + part.decode() for part in parts_of(mention.symbol) for mark in marks):
        return True
    return bool(mention.path) and any(cue.startswith("/") for cue in cues(f"`{mention.path}`") & lost)


def _judged(tracer: Tracer, old: Claim, new: Claim, was: Resolver, now: Resolver) -> BrokenMention | None:
    touch = touch_of(old, was)
    if not touch:
        return None
    if not old.is_name and _still_resolves(old, new, touch, was, now):
        return None
    fate = tracer.trace(touch)
    if not fate or fate.state not in ("gone", "moved"):
        is_left_behind = old.file != new.file and new.mention.form == "link" and not new.exact(now)
        return new.broken(touch, "moved", touch.written) if is_left_behind else None
    if not old.is_name and (lives_on(new, touch, now) or has_only_moved(new, touch, fate.to)):
        return None
    return new.broken(touch, fate.state, fate.to)


def _still_resolves(old: Claim, new: Claim, touch: Touch, was: Resolver, now: Resolver) -> bool:
    """Whether the words fit the code's new place as well. A namesake that was there all along is not that."""
    if not new.mention.path:
        return False
    if not old.exact(was):
        paths = now.options(new.mention, new.bases(now))
    else:
        path = new.exact(now)
        paths = [path] if path and (path == touch.path or not was.prober.snapshot.entry(path)) else []
    if not touch.symbol or "" in paths:
        return bool(paths)
    return any(path != touch.path and now.declarations.within(path, new.mention.symbol) for path in paths)

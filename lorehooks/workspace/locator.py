"""For a touch that is already stale: which commit broke it, and where its code is now."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from lorehooks.base.model import Fate, Touch, Verdict
from lorehooks.base.touches import parse_touch
from lorehooks.evidence.probe import Prober
from lorehooks.evidence.trace import Tracer
from lorehooks.git.snapshot import Commit
from lorehooks.workspace.audit import Workspace

if TYPE_CHECKING:
    from lorehooks.git.history import History, Revision

_MOST_HOPS = 10
_MOST_VERSIONS = 300  # of one file, each of which is parsed
_MOST_TRACED = 20  # for a listing; `show` and `fix` trace every touch


class Origin(NamedTuple):
    broken_by: "Revision | None" = None  # None if it is not known, or not committed yet
    to: str | None = None  # the touch that names its code today
    is_uncommitted: bool = False


class Origins:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._committed = Prober(workspace.head)
        self._prober: Callable[[str], Prober] = lru_cache(4)(lambda oid: Prober(Commit(workspace.repo, oid)))
        self._tracer = lru_cache(4)(self._new_tracer)
        self._origin = cache(self._traced)

    @cached_property
    def history(self) -> "History":
        from lorehooks.git.history import History

        return History(self._workspace.repo, self._workspace.repo.head)

    @property
    def left_out(self) -> str:
        """What the walks so far could not read, in one line."""
        return self.history.left_out if "history" in vars(self) else ""

    def of(self, touch: Touch) -> Origin:
        return self._origin(touch._replace(line=0))

    def located(self, verdicts: Iterable[Verdict]) -> list[Verdict]:
        """The verdicts, the first few stale ones with `to` filled in where it can be traced."""
        found, left = [], _MOST_TRACED
        for verdict in verdicts:
            if left and verdict.fate.state == "stale":
                left -= 1
                verdict = verdict._replace(fate=verdict.fate._replace(to=self.of(verdict.touch).to))
            found.append(verdict)
        return found

    def _traced(self, touch: Touch) -> Origin:
        origin = Origin()
        for hop in range(_MOST_HOPS):
            if self._committed.probe(touch).status == "holds":
                revision, fate = None, self._workspace.uncommitted.trace(touch)
                origin = origin._replace(is_uncommitted=True)
            else:
                revision, fate = self._breaking(touch)
            if hop == 0:
                origin = origin._replace(broken_by=revision)
            if not fate or not fate.to:
                break
            touch = parse_touch(fate.to)
            if self._workspace.prober.probe(touch).status == "holds":
                return origin._replace(to=fate.to)
        return origin

    def _breaking(self, touch: Touch) -> "tuple[Revision | None, Fate | None]":
        """The latest commit in which the touch stopped holding."""
        path = self._committed.locate(touch.path).path
        for revision, _ in zip(self.history.changing([path]), range(_MOST_VERSIONS), strict=False):
            for parent in revision.parents:
                if self._prober(parent).probe(touch).status == "holds":
                    fate = self._tracer(parent, revision.oid).trace(touch)
                    if fate and fate.state in ("gone", "moved"):
                        return revision, fate
        return None, None

    def _new_tracer(self, parent: str, child: str) -> Tracer:
        before, after = Commit(self._workspace.repo, parent), Commit(self._workspace.repo, child)
        return Tracer(before, after, before.changes_to(after))

"""Every live learning against the working tree."""

from collections.abc import Sequence
from functools import cached_property

from lorehooks.base.errors import LoreError
from lorehooks.base.model import Fate, Learning, Report, Verdict
from lorehooks.evidence.batches import Claim, answered
from lorehooks.evidence.probe import Prober
from lorehooks.evidence.trace import Tracer, absence
from lorehooks.git.repo import Repo
from lorehooks.git.snapshot import Commit, Index
from lorehooks.git.worktree import WorkingTree
from lorehooks.learnings.rows import misplaced
from lorehooks.learnings.store import working_lore


class Workspace:
    """The learnings and the code as they are on disk now. Make a new one to see later edits."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.head = Commit(repo, repo.head)
        self.tree = WorkingTree(self.head)
        self.lore = working_lore(self.tree)
        self.prober = Prober(self.tree)

    @cached_property
    def staged(self) -> Tracer | None:
        """From HEAD to the index; None in the middle of a conflict, when the index has no one content."""
        index = Index(self.head)
        try:
            return Tracer(index.head, index, index.changes)
        except LoreError:
            return None

    @cached_property
    def uncommitted(self) -> Tracer:
        """From HEAD to the working tree. It costs a look at every file."""
        return Tracer(self.head, self.tree, self.tree.changes())

    def unheld(self, learnings: Sequence[Learning]) -> list[Verdict]:
        """A `stale` or `unjudged` verdict for each touch of these learnings that does not hold."""
        claims = [(learning, touch) for learning in learnings for touch in learning.touches]
        self.prober.expect(touch for _, touch in claims)
        verdicts = [
            Verdict(learning, touch, fate, in_change=False)
            for (learning, touch), fate in answered(claims, self.tree, self._absences)
            if fate
        ]
        unheld = {(verdict.learning.file, verdict.touch) for verdict in verdicts}
        for number, verdict in enumerate(verdicts):
            held = (touch.written for touch in verdict.learning.touches if (verdict.learning.file, touch) not in unheld)
            verdicts[number] = verdict._replace(remaining=next(held, None))
        return sorted(verdicts, key=lambda verdict: (verdict.learning.file, verdict.touch.line))

    def _absences(self, claims: Sequence[Claim]) -> list[Fate | None]:
        found = ((touch, self.prober.probe_as_written(touch, each.file, self.repo.head)) for each, touch in claims)
        return [None if presence.status == "holds" else absence(touch, presence) for touch, presence in found]


def audit(workspace: Workspace, *, strict: bool = False) -> Report:
    """With `strict`, a stale or unreadable learning blocks."""
    lore = workspace.lore
    paths = workspace.tree.paths()
    verdicts = [v._replace(blocking=strict and v.fate.state == "stale") for v in workspace.unheld(lore.live())]
    problems = [problem._replace(blocking=strict and bool(problem.key)) for problem in lore.problems]
    strays = (misplaced(path, lore.settings.folders) for path in paths if path not in lore.rows)
    problems += [problem for problem in strays if problem and workspace.tree.entry(problem.file)]
    return Report(tuple(verdicts), tuple(problems), live=lore.summary.live)

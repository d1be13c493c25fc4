"""Noticing that what would clear a refusal is on disk, but not part of the change."""

from lorehooks.gate.comparison import Comparison
from lorehooks.gate.judge import lists
from lorehooks.git.snapshot import Commit
from lorehooks.git.worktree import WorkingTree
from lorehooks.learnings.lore import Lore
from lorehooks.learnings.store import changed_lore, roots
from lorehooks.model import Report, Verdict
from lorehooks.probe import Prober


def with_unstaged(report: Report, comparison: Comparison) -> Report:
    """The same verdicts, each naming the file to stage if there is one. For a staged comparison."""
    if not any(verdict.blocking for verdict in report.verdicts):
        return report
    head: Commit = comparison.before
    tree = WorkingTree(head)
    on_disk = changed_lore(comparison.lore_before, tree, tree.changes(roots(comparison.lore_before.settings)))
    prober = Prober(tree)
    verdicts = (
        v._replace(unstaged=_settling_file(v, comparison.lore_after, on_disk, prober)) if v.blocking else v
        for v in report.verdicts
    )
    return report._replace(verdicts=tuple(verdicts))


def _settling_file(verdict: Verdict, committed: Lore, on_disk: Lore, prober: Prober) -> str | None:
    learning, touch = verdict.learning, verdict.touch
    if successors := on_disk.successors(learning.id):
        return successors[0].file
    version = on_disk.get(learning.id, learning.file)
    if version and version != committed.get(learning.id, learning.file) and not lists(version, touch):
        return version.file
    if verdict.fate.state == "dangling" and (presence := prober.probe(touch)).status == "holds":
        return presence.path
    return None

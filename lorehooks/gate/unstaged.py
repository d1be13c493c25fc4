"""Noticing that what would clear a refusal is on disk, but not part of the change.

This only words the advice, so it reads the disk directly: asking git would take as long as the check did.
"""

import os
from collections.abc import Iterator

from lorehooks.gate.comparison import Comparison
from lorehooks.gate.judge import lists
from lorehooks.git.worktree import WorkingTree
from lorehooks.learnings.lore import Lore
from lorehooks.learnings.rows import MAX_BYTES, replaced_id
from lorehooks.model import Learning, Report, Verdict
from lorehooks.probe import Prober

_MOST_FILES = 200


def with_unstaged(report: Report, comparison: Comparison) -> Report:
    """The same verdicts, each naming the file to stage if there is one. For a staged comparison."""
    refused = list(dict.fromkeys(verdict.learning.file for verdict in report.verdicts if verdict.blocking))
    if not refused:
        return report
    staged = comparison.lore_after
    files = [*refused[:_MOST_FILES], *list(_left_out(staged))[:_MOST_FILES]]
    on_disk = {file: learning for file in files if (learning := _unstaged_version(staged, file))}
    successors = {replaced_id(learning): file for file, learning in on_disk.items()}
    prober = Prober(WorkingTree(comparison.before))

    def settling_file(verdict: Verdict) -> str | None:
        if verdict.learning.id in successors:
            return successors[verdict.learning.id]
        version = on_disk.get(verdict.learning.file)
        if version and version.touches and not lists(version, verdict.touch):
            return version.file
        if verdict.fate.state == "dangling" and (presence := prober.probe(verdict.touch)).status == "holds":
            return presence.path
        return None

    verdicts = (v._replace(unstaged=settling_file(v)) if v.blocking else v for v in report.verdicts)
    return report._replace(verdicts=tuple(verdicts))


def _left_out(staged: Lore) -> Iterator[str]:
    rows = staged.rows
    for folder in staged.settings.folders:
        try:
            names = os.listdir(staged.snapshot.repo.path(folder))
        except OSError:
            continue
        yield from (file for name in names if (file := f"{folder}/{name}") not in rows and name.lower().endswith(".md"))


def _unstaged_version(staged: Lore, file: str) -> Learning | None:
    path = staged.snapshot.repo.path(file)
    if os.path.islink(path) or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb") as handle:
        data = handle.read(MAX_BYTES)
    if staged.is_live(file) and data == staged.content(staged.at(file)):
        return None
    from lorehooks.learnings.parse import parse_learning

    return parse_learning(file, data)[0]

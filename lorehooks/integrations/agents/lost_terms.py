"""The learnings whose own terms an uncommitted edit has taken out of their code, as the gate would note them."""

import re
from collections.abc import Collection

from lorehooks.base.model import Learning, Verdict
from lorehooks.base.text import composed, plain_text
from lorehooks.evidence.probe import MAX_SOURCE_BYTES
from lorehooks.git.snapshot import FILE, Change
from lorehooks.integrations.agents.watch import Target
from lorehooks.workspace.audit import Workspace


def with_lost_terms(workspace: Workspace, paths: Collection[str], gone: Collection[Target]) -> list[Verdict]:
    """`paths` are touched paths that may differ from HEAD. A learning whose code is `gone` needs a successor anyway."""
    head, tree = workspace.head, workspace.tree
    tree.expect(list(paths))
    changes = {}
    for path in paths:
        learnings = workspace.lore.touching({path})
        unbroken = [each for each in learnings if not any(touch.target in gone for touch in each.touches)]
        if unbroken and _may_lose_terms(workspace, path, unbroken):
            changes[path] = Change(head.entry(path), tree.entry(path))
    if not changes:
        return []
    # Most edits stop above, and the gate would parse each file a second time.
    from lorehooks.gate.comparison import Comparison
    from lorehooks.gate.judge import Judge, lists, live_version
    from lorehooks.reports.notes import is_shown

    verdicts = Judge(Comparison(head, tree, lambda: changes)).verdicts(set(changes), set(), everything=False)
    broken = {each.learning for each in verdicts if each.touch.target in gone}
    noted = [
        each for each in verdicts if each.fate.state == "changed" and each.fate.lost and each.learning not in broken
    ]
    unsettled = [each for each in noted if lists(live_version(workspace.lore, each.learning), each.touch)]
    return [each for each in unsettled if is_shown(each, workspace.lore.settings.notes)]


def _may_lose_terms(workspace: Workspace, path: str, learnings: list[Learning]) -> bool:
    """Whether the lines from the first edit to the last had a word of any term, which takes no parse to see."""
    sides = (workspace.head, workspace.tree)
    if not all((entry := side.entry(path)) and entry.kind == FILE for side in sides):
        return False
    old, new = (plain_text(side.read_as_stored(path, MAX_SOURCE_BYTES) or b"").splitlines() for side in sides)
    start = _same_at_start(old, new)
    end = len(old) - _same_at_start(old[start:][::-1], new[start:][::-1])
    if start == end:
        return False
    from lorehooks.prose.terms import terms  # its patterns are slow to compile

    edited = set(re.findall(r"\w+", composed("\n".join(old[start:end]))))
    texts = (f"{each.title}\n{workspace.lore.body(each)}" for each in learnings)
    return any(edited.intersection(re.findall(r"\w+", term)) for text in texts for term in terms(text))


def _same_at_start(old: list[str], new: list[str]) -> int:
    differing = (number for number, (was, now) in enumerate(zip(old, new, strict=False)) if was != now)
    return next(differing, min(len(old), len(new)))

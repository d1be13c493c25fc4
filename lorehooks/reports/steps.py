"""What a branch's author runs, in their own clone, to clear a learning."""

import shlex
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from lorehooks.base.model import Verdict
from lorehooks.evidence.probe import Prober
from lorehooks.gate.judge import lists, live_version
from lorehooks.learnings.lore import Lore
from lorehooks.learnings.store import commit_lore
from lorehooks.reports import remedies
from lorehooks.reports.review import Review

_MOST_COMMANDS = 5


class Step(NamedTuple):
    lead: str
    commands: list[str]


class Steps:
    def __init__(self, review: Review) -> None:
        self._review = review
        self._branch = review.branch
        self._at_head = Prober(review.branch.head) if review.branch else None

    @cached_property
    def _known_to_branch(self) -> Lore:
        assert self._branch
        return commit_lore(self._branch.fork or self._branch.head)

    def clearing(self, verdicts: Sequence[Verdict]) -> list[Step]:
        """For one learning's verdicts: a merge if one must come first, then the choices."""
        learning = verdicts[0].learning
        if all(verdict.unstaged for verdict in verdicts):
            files = dict.fromkeys(verdict.unstaged or "" for verdict in verdicts)
            return [Step("What would clear this is on disk, but not staged", [remedies.stage_command(files)])]
        merge = self.merging(verdicts)
        steps = [merge] if merge else []
        if remedies.is_fixable(verdicts):
            command = remedies.fix_command(self._from_ref(merged=bool(merge)))
            return [*steps, Step("Re-point it, and commit the result", [command])]
        repointings = [
            remedies.repoint_command(verdict.touch, to)
            for verdict in verdicts
            if verdict.is_listed and (verdict.fate.suggestions or verdict.fate.state == "dangling")
            for to in verdict.fate.suggestions or [None]
        ]
        if repointings:
            steps.append(Step("If the code goes by another name, re-point it", repointings[:_MOST_COMMANDS]))
        return [
            *steps,
            Step(f"{'Or record' if repointings else 'Record'} what is true now", [remedies.replace_command(learning)]),
            Step("Or, if the advice no longer applies, say why", [remedies.retire_command(learning)]),
        ]

    def merging(self, verdicts: Sequence[Verdict]) -> Step | None:
        """The merge that must come first, where the trouble cannot be seen on the branch alone."""
        if not (self._branch and self._at_head):
            return None
        base, url = self._branch.base, self._branch.base_url
        before = self._review.comparison.lore_before
        if any(
            lists(live_version(before, v.learning), v.touch)
            and not lists(live_version(self._known_to_branch, v.learning), v.touch)
            for v in verdicts
        ):
            cause = f"This reached `{base}` after the branch left it"
        elif any(
            self._at_head.probe(v.touch._replace(symbol=v.fate.pinned or v.touch.symbol)).status == "holds"
            for v in verdicts
        ):
            cause = f"The code is still on the branch, but not once it is merged with `{base}`"
        else:
            return None
        fetch = shlex.join(["git", "fetch", url or "origin", base])
        merge = shlex.join(["git", "merge", "FETCH_HEAD" if url else f"origin/{base}"])
        return Step(f"{cause}, so merge first", [f"{fetch} && {merge}"])

    def _from_ref(self, *, merged: bool) -> str | None:
        """A fork's `origin` may lag far behind the base, so there a commit that the author has is named instead."""
        if merged and self._branch and self._branch.base_url:
            return self._review.comparison.before.treeish[:12]
        return self._review.from_ref

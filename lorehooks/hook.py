"""`check`, without click: which change is meant, and its report in the terminal."""

import os
import sys
from typing import NamedTuple

from lorehooks.gate import check
from lorehooks.gate.comparison import Comparison, pushed, ranged, staged
from lorehooks.git.repo import Repo
from lorehooks.git.snapshot import Commit
from lorehooks.model import Report


class Checked(NamedTuple):
    comparison: Comparison
    report: Report
    subject: str  # commit, push or change
    from_ref: str | None = None


def run_check() -> int:
    with Repo() as repo:
        checked = check_change(repo)
        say_report(checked)
    return 0 if checked.report.ok else 1


def check_change(
    repo: Repo, from_ref: str | None = None, to_ref: str | None = None, *, everything: bool = False
) -> Checked:
    """The given range; else the one that pre-commit was given; else what is being committed."""
    if not from_ref and os.environ.get("PRE_COMMIT"):
        from_ref, to_ref = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if from_ref:
        comparison = ranged(repo, from_ref, to_ref or "HEAD")
        return Checked(comparison, check(comparison, everything=everything), "change", from_ref)
    comparison = staged(repo)
    report = check(comparison, everything=everything)
    if not report.ok:
        from lorehooks.gate.unstaged import with_unstaged

        report = with_unstaged(report, comparison)
    return Checked(comparison, report, "commit")


def check_push(repo: Repo, *, everything: bool = False) -> list[Checked]:
    """Each branch being pushed, from pre-commit's variables or from the lines that git gives a pre-push hook."""
    env = os.environ
    tips: list[tuple[str | None, str]]
    if "PRE_COMMIT_REMOTE_NAME" in env or "PRE_COMMIT_TO_REF" in env:
        tips = [(env.get("PRE_COMMIT_FROM_REF"), env.get("PRE_COMMIT_TO_REF") or env["PRE_COMMIT_LOCAL_BRANCH"])]
    else:
        lines = [] if sys.stdin.isatty() else [line.split() for line in sys.stdin]
        tips = [(each[3], each[1]) for each in lines if len(each) == 4 and each[1].strip("0")]
        if not lines:
            tips = [("@{push}", "HEAD")]
    comparisons = [pushed(repo, old, new, env.get("PRE_COMMIT_REMOTE_NAME", "origin")) for old, new in tips]
    return [Checked(each, check(each, everything=everything), "push", each.before.oid) for each in comparisons]


def say_report(checked: Checked, *, whole: bool = False) -> None:
    comparison, report, subject, from_ref = checked
    if not (report.verdicts or report.problems):
        return
    from lorehooks.reports.console import say
    from lorehooks.reports.terminal import Occasion, check_lines

    after = comparison.after
    if isinstance(after, Commit):
        occasion = Occasion(subject, comparison.before.treeish[:10], after.treeish[:10], from_ref, _skip(subject))
    else:
        occasion = Occasion(subject, "HEAD", "the staged changes", None, _skip(subject))
    say(check_lines(report, occasion, comparison.body, whole=whole))


def _skip(subject: str) -> str:
    if subject == "change":
        return ""
    if os.environ.get("PRE_COMMIT"):
        return f"SKIP=lorehooks-{'push' if subject == 'push' else 'check'} git {subject}"
    return f"git {subject} --no-verify"

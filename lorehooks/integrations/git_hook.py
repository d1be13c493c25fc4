"""`check`, without click: which change is meant, and its report in the terminal."""

import os
import stat
import sys

from lorehooks.base.errors import LoreError
from lorehooks.gate.change import Checked, check_staged_or_range
from lorehooks.gate.check import check_each
from lorehooks.gate.comparison import pushed
from lorehooks.git.repo import Repo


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
    return check_staged_or_range(repo, from_ref, to_ref, everything=everything)


def check_push(repo: Repo, *, everything: bool = False) -> list[Checked]:
    """Each branch being pushed, from pre-commit's variables or from the lines that git gives a pre-push hook."""
    env = os.environ
    tips: list[tuple[str | None, str]]
    if "PRE_COMMIT_REMOTE_NAME" in env or "PRE_COMMIT_TO_REF" in env:
        tips = [(env.get("PRE_COMMIT_FROM_REF"), env.get("PRE_COMMIT_TO_REF") or env["PRE_COMMIT_LOCAL_BRANCH"])]
    else:
        lines = [] if sys.stdin.isatty() else list(map(os.fsdecode, sys.stdin.buffer.read().strip().splitlines()))
        # A deleted branch, or a tag on something else, brings no commit.
        tips = [(old, new) for old, new in map(_tips_in, lines) if _may_be_commit(repo, new)]
        # Git lists nothing when all is up to date. A person, or a runner that keeps git's list, means this branch.
        if not lines and not ("GIT_EXEC_PATH" in env and stat.S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode)):
            tips = [("@{push}", "HEAD")]
    results = [check_each(pushed(repo, old, new), everything=everything) for old, new in tips]
    return [Checked(comparison, report, "push", comparison.before.oid) for comparison, report in results]


def _tips_in(line: str) -> tuple[str, str]:
    """The remote's old tip and the new one. The line starts with the revision as typed, which may have spaces."""
    fields = line.rsplit(" ", 3)
    if len(fields) != 4:
        raise LoreError(f"`{line}` is not a line that git gives a pre-push hook", "pass the hook's stdin on unchanged")
    return fields[3], fields[1]


def _may_be_commit(repo: Repo, oid: str) -> bool:
    return bool(oid.strip("0")) and repo.ask("cat-file", "-t", oid + "^{}") not in ("blob", "tree")


def say_report(checked: Checked, *, whole: bool = False) -> None:
    comparison, report, subject, from_ref = checked
    if not (report.verdicts or report.problems or report.mentions or report.left_out):
        return
    from lorehooks.reports.console import say
    from lorehooks.reports.terminal import Occasion, check_lines

    lists_paths = subject == "commit" and os.path.basename(os.getenv("GIT_INDEX_FILE", "")).startswith("next-index-")
    occasion = Occasion(subject, *checked.side_names(), from_ref, _skip(subject), lists_paths)
    say(check_lines(report, occasion, comparison.body, whole=whole))


def _skip(subject: str) -> str:
    if subject == "change":
        return ""
    if os.environ.get("PRE_COMMIT"):
        return f"SKIP=lorehooks-{'push' if subject == 'push' else 'check'} git {subject}"
    return f"git {subject} --no-verify"

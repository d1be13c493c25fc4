import os

import click

from lorehooks.cli.options import format_option
from lorehooks.git.repo import Repo
from lorehooks.git.snapshot import Commit, Index
from lorehooks.reports.console import say, say_json
from lorehooks.reports.json_report import report_data
from lorehooks.reports.terminal import status_lines
from lorehooks.workspace.audit import Workspace, audit
from lorehooks.workspace.locator import Locator


@click.command("status")
@click.option("--strict", is_flag=True, help="Exit 1 if any learning is stale or unreadable.")
@click.option("--unless-committing", is_flag=True, help="Never fail a commit on old debt. For use as a hook.")
@format_option()
def command(strict: bool, unless_committing: bool, output: str) -> int:
    """Check every live learning against the working tree.

    \b
    Example:
      lorehooks status --strict
    """
    if unless_committing and "GIT_INDEX_FILE" in os.environ:
        return 0
    with Repo() as repo:
        # pre-commit does not tell `run` from `run --all-files`, so staged changes are taken for a commit to come.
        is_excused = unless_committing and bool(Index(Commit(repo, repo.head)).changes)
        workspace = Workspace(repo)
        report = audit(workspace, strict=strict and not is_excused)
        report = report._replace(verdicts=tuple(Locator(workspace).located(report.verdicts)))
        if output == "json":
            say_json(report_data(report))
        else:
            say(status_lines(report, workspace.lore.body))
    return 0 if report.ok else 1

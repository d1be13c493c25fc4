import click

from lorehooks.git.repo import Repo
from lorehooks.reports.console import say
from lorehooks.wiring.githooks import wire_git_hooks
from lorehooks.wiring.precommit import wire_pre_commit
from lorehooks.wiring.source import find_source


@click.command("init")
@click.option("--git-hook", is_flag=True, help="Install plain git hooks instead of pre-commit's.")
@click.option("--source", metavar="URL@REF", help="Where teammates get lorehooks (default: where pip got it).")
def command(git_hook: bool, source: str | None) -> None:
    """Wire the gate into this repository.

    It keeps what is there, and is safe to run twice.

    \b
    Example:
      lorehooks init && pre-commit install
    """
    with Repo() as repo:
        say(wire_git_hooks(repo) if git_hook else wire_pre_commit(repo, find_source(source)))

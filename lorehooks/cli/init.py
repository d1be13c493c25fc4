import click

from lorehooks.git.repo import Repo
from lorehooks.reports.console import say
from lorehooks.wiring.githooks import wire_git_hooks
from lorehooks.wiring.precommit import wire_pre_commit
from lorehooks.wiring.source import find_source


@click.command("init")
@click.option("--git-hook", is_flag=True, help="Install plain git hooks instead of pre-commit's.")
@click.option("--github", is_flag=True, help="Write a workflow that checks pull requests.")
@click.option("--claude", is_flag=True, help="Add the agent hooks, the MCP server and /lessons to Claude Code.")
@click.option("--undo", is_flag=True, help="With --claude: take out what it added.")
@click.option("--source", metavar="URL@REF", help="Where teammates get lorehooks (default: where pip got it).")
def command(git_hook: bool, github: bool, claude: bool, undo: bool, source: str | None) -> None:
    """Wire the gate into this repository.

    With no option, it adds the hooks to .pre-commit-config.yaml. It keeps what is there, and is safe to run twice.

    \b
    Example:
      lorehooks init && pre-commit install
    """
    if undo and (git_hook or github or not claude):
        raise click.UsageError("--undo goes with --claude alone.")
    found = find_source(source)
    with Repo() as repo:
        if git_hook:
            say(wire_git_hooks(repo))
        if github:
            from lorehooks.wiring.github import wire_github

            say(wire_github(repo, found))
        if claude:
            from lorehooks.wiring.claude import unwire_claude, wire_claude

            say(unwire_claude(repo) if undo else wire_claude(repo))
        if not (git_hook or github or claude):
            say(wire_pre_commit(repo, found))

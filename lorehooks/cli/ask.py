import click

from lorehooks.cli.options import format_option
from lorehooks.git.repo import Repo
from lorehooks.reports.console import say, say_json, warn
from lorehooks.reports.listing import NO_MATCH, listing_data, listing_lines
from lorehooks.search.ask import DEFAULT_LIMIT, ask
from lorehooks.workspace.audit import Workspace


@click.command("ask")
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@click.option("--branches", is_flag=True, help="Also search learnings that are only on unmerged branches.")
@click.option("--limit", metavar="N", type=click.IntRange(1), default=DEFAULT_LIMIT, help="How many to show (5).")
@format_option()
def command(query: tuple[str, ...], branches: bool, limit: int, output: str) -> None:
    """Search the live learnings' titles, text, paths and symbols.

    \b
    Example:
      lorehooks ask "why do retries wait a random time?"
    """
    with Repo() as repo:
        answer = ask(Workspace(repo), " ".join(query), branches=branches, limit=limit)
    if answer.left_out:
        warn(answer.left_out)
    if output == "json":
        say_json(listing_data(answer.items))
        return
    say(listing_lines(answer.items) if answer.items else NO_MATCH)
    if answer.more:
        say(["", f"{answer.more} more matched less well; `--limit N` shows more."])
    elif not (answer.items or branches):
        say("`--branches` also searches unmerged branches.")

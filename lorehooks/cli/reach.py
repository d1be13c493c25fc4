import click

from lorehooks.cli.options import format_option
from lorehooks.gate.comparison import ranged, staged
from lorehooks.git.repo import Repo
from lorehooks.reports.console import say, say_json
from lorehooks.reports.reach_listing import reach_data, reach_lines
from lorehooks.search.reach import reach


@click.command("reach")
@click.option("--from-ref", metavar="A", help="Look at a range: from where A meets B, to B.")
@click.option("--to-ref", metavar="B", help="The end of the range (default: HEAD).")
@format_option()
def command(from_ref: str | None, to_ref: str | None, output: str) -> None:
    """List the code, tests and learnings that depend on what a change edits or removes.

    With no options, it compares HEAD with what is staged. It looks two steps out, and refuses nothing.

    \b
    Example:
      lorehooks reach --from-ref origin/main
    """
    if from_ref == "" or to_ref == "":
        raise click.UsageError("A ref is empty. Name a commit, or leave the option out to look at what is staged.")
    if to_ref and not from_ref:
        raise click.UsageError("--to-ref needs --from-ref, to say where the range starts.")
    with Repo() as repo:
        change = ranged(repo, from_ref, to_ref or "HEAD") if from_ref else staged(repo)
        reached = reach(change.before, change.after, change.changes, change.lore_after)
    if output == "json":
        say_json(reach_data(reached))
    elif not from_ref and not change.changes:
        say("Nothing is staged. `git add` your change, or give a range with --from-ref.")
    else:
        say(reach_lines(reached))

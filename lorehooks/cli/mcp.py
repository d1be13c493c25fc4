import os

import click

from lorehooks.base.errors import LoreError
from lorehooks.reports.console import warn


@click.command("mcp")
@click.option("--folder", metavar="PATH", help="Start there, for an agent that starts its servers elsewhere.")
def command(folder: str | None) -> None:
    """Serve ask, why, check and note to an agent, over MCP on stdio.

    It needs the `mcp` extra, and serves the repository that it is started in, or the one in a tool's `folder`.

    \b
    Example:
      claude mcp add lorehooks -- lorehooks mcp
    """
    try:
        from lorehooks.integrations.agents.server import build_server
    except ImportError as error:
        raise LoreError(
            f"the MCP SDK is missing or too old: {error}",
            "install lorehooks with its `mcp` extra, or run `pip install 'mcp>=2.4,<3'` in its environment",
        ) from error
    if folder and os.path.isdir(folder):
        os.chdir(folder)
    elif folder:  # such as a variable that the agent did not expand; each tool can still be given its folder
        warn(f"there is no folder {folder}, so the server stays in {os.getcwd()}")
    build_server().run()

import click

from lorehooks.base.errors import LoreError


@click.command("mcp")
def command() -> None:
    """Serve ask, why, check and note to an agent, over MCP on stdio.

    It needs the `mcp` extra, and serves the repository that it is started in.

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
    build_server().run()

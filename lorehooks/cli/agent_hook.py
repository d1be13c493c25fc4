import click

from lorehooks.integrations.agents.adapters import NAMES
from lorehooks.integrations.agents.hook import run_agent_hook


@click.command("agent-hook")
@click.option("--agent", type=click.Choice(NAMES), default="claude", help="Whose settings run it (default: claude).")
def command(agent: str) -> None:
    """Answer one hook event of a coding agent, given as JSON on stdin.

    `lorehooks init --agent NAME` registers it. Whatever goes wrong, it exits 0 and blocks nothing.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart"}' | lorehooks agent-hook
    """
    run_agent_hook(agent)

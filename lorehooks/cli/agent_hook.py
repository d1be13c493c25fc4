import click

from lorehooks.integrations.agents.hook import run_agent_hook


@click.command("agent-hook")
def command() -> int:
    """Answer one Claude Code hook event, given as JSON on stdin.

    `lorehooks init --claude` registers it. Whatever goes wrong, it exits 0 and blocks nothing.

    \b
    Example:
      echo '{"hook_event_name": "SessionStart"}' | lorehooks agent-hook
    """
    return run_agent_hook()

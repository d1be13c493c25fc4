"""`agent-hook`: answer one event on stdin. It fails open, as exit 2 would erase the user's prompt.

Each kind of event imports its own code, since the hook starts anew at every step of an agent.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lorehooks.base.errors import LoreError
from lorehooks.base.text import size
from lorehooks.integrations.agents import claude
from lorehooks.integrations.agents.event import AgentEvent, Reply

# Past 10,000 characters, Claude Code shows the agent a file's path in place of the text.
LIMIT = 9_800
_KEPT_FOR_CAPTURE = 3_000  # lessons and findings also get whatever the learnings leave


def run_agent_hook() -> int:
    with _failing_open():
        if sys.stdin.isatty():
            print("lorehooks agent-hook reads a Claude Code event on stdin; see --help", file=sys.stderr)
        elif text := sys.stdin.buffer.read().decode("utf-8-sig", "replace").strip():
            payload = json.loads(text)
            return claude.write_reply(payload, _answer(claude.read_event(payload)))
    return 0


@contextmanager
def _failing_open() -> Iterator[None]:
    """A failure in one part neither blocks the agent nor silences the other parts."""
    try:
        yield
    except Exception as error:
        print(f"lorehooks agent-hook: {error!r}", file=sys.stderr)  # with exit 0, only a debug log shows it


def _answer(event: AgentEvent) -> Reply:
    if event.kind == "stop":
        from lorehooks.integrations.agents.stop import answer_stop

        return answer_stop(event)
    if event.kind == "edit":
        from lorehooks.capture.lessons.reminder import record_edit

        with _failing_open(), suppress(LoreError, OSError):
            record_edit(event.session, event.path)
    is_start, parts = event.kind == "start", []
    with _failing_open():
        from lorehooks.integrations.agents.advice import advice

        parts.append(advice(event, LIMIT - _KEPT_FOR_CAPTURE if is_start else LIMIT))
    if is_start:
        with _failing_open():
            from lorehooks.integrations.agents.briefing import briefing

            parts.append(briefing(event, LIMIT - sum(map(size, parts))))
    return Reply(context="\n\n".join(filter(None, parts)))

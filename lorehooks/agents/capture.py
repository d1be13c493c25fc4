"""Findings and lessons in a Claude Code conversation. Each event imports only what it needs."""

import contextlib
from typing import Any

from lorehooks.errors import LoreError


def start_context(event: dict[str, Any], room: int) -> str:
    """Open findings and lessons, newest first, in at most `room` characters."""
    from lorehooks.agents.briefing import briefing

    return briefing(event, room)


def after_edit(event: dict[str, Any], path: str) -> None:
    """Arm the lesson reminder for the project that the file is in."""
    from lorehooks.drafts.reminder import record_edit

    with contextlib.suppress(LoreError, OSError):
        record_edit(str(event.get("session_id")), path)


def on_stop(event: dict[str, Any]) -> int:
    """Print the Stop hook's whole answer, and return its exit status."""
    from lorehooks.agents.stop import answer_stop

    return answer_stop(event)

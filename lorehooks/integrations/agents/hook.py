"""One Claude Code event on stdin. It fails open: exit 2 would erase the user's prompt."""

import contextlib
import json
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from lorehooks.base.errors import LoreError
from lorehooks.base.text import size

T = TypeVar("T")
Event = dict[str, Any]

# Past 10,000 characters, Claude Code shows the agent a file's path in place of the text.
LIMIT = 9_800
_KEPT_FOR_CAPTURE = 3_000  # lessons and findings also get whatever the learnings leave
_EDITS = ("Edit", "Write", "MultiEdit", "NotebookEdit")


def run_agent_hook() -> int:
    event = _attempt(_read_event, None)
    if not event:
        return 0
    name = event.get("hook_event_name")
    if name == "Stop":
        return _attempt(lambda: _stop(event), 0)
    if context := _attempt(lambda: _context(event), ""):
        print(json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}))
    return 0


def _attempt(action: Callable[[], T], otherwise: T) -> T:
    """A failure in one part neither blocks the agent nor silences the other parts."""
    try:
        return action()
    except Exception as error:
        # With exit 0, stderr goes to Claude Code's debug log alone.
        print(f"lorehooks agent-hook: {error!r}", file=sys.stderr)
        return otherwise


def _read_event() -> Event | None:
    if sys.stdin.isatty():
        print("lorehooks agent-hook reads a Claude Code event on stdin; see --help", file=sys.stderr)
        return None
    event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace").strip() or "null")
    return event if isinstance(event, dict) else None


def _context(event: Event) -> str:
    name, tool = event.get("hook_event_name"), event.get("tool_name")
    if name in ("SessionStart", "SubagentStart"):
        return _start(event)
    if name == "UserPromptSubmit":
        from lorehooks.integrations.agents.events import on_prompt

        return on_prompt(event, LIMIT)
    # A shell command can remove code and then fail.
    if name in ("PostToolUse", "PostToolUseFailure") and tool in ("Bash", "PowerShell"):
        from lorehooks.integrations.agents.events import on_shell

        return on_shell(event, LIMIT)
    if name == "PostToolUse" and tool in ("Read", *_EDITS) and (path := _path_of(event)):
        if tool in _EDITS:
            _attempt(lambda: _after_edit(event, path), None)
        from lorehooks.integrations.agents.events import on_file

        return on_file(event, path, LIMIT, is_edit=tool in _EDITS)
    return ""


def _path_of(event: Event) -> str:
    given = event.get("tool_input") or {}
    path = given.get("file_path") or given.get("notebook_path")
    return os.path.abspath(os.path.join(event.get("cwd") or "", path)) if path else ""


def _start(event: Event) -> str:
    def standing() -> str:
        from lorehooks.integrations.agents.events import on_start

        return on_start(event, LIMIT - _KEPT_FOR_CAPTURE)

    def lessons() -> str:
        from lorehooks.integrations.agents.briefing import briefing

        return briefing(event, LIMIT - size(learnings))

    learnings = _attempt(standing, "")
    return "\n\n".join(filter(None, (learnings, _attempt(lessons, ""))))


def _after_edit(event: Event, path: str) -> None:
    """Arm the lesson reminder for the project that the file is in."""
    from lorehooks.capture.lessons.reminder import record_edit

    with contextlib.suppress(LoreError, OSError):
        record_edit(str(event.get("session_id")), path)


def _stop(event: Event) -> int:
    from lorehooks.integrations.agents.stop import answer_stop

    return answer_stop(event)

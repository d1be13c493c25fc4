"""Claude Code's hook JSON, in and out."""

import json
import os
import sys
from typing import Any

from lorehooks.integrations.agents.event import AgentEvent, Reply

_EDITS = ("Edit", "Write", "MultiEdit", "NotebookEdit")


def read_event(payload: dict[str, Any]) -> AgentEvent:
    name, tool, given = payload.get("hook_event_name"), payload.get("tool_name"), payload.get("tool_input") or {}
    session, subagent = str(payload.get("session_id") or ""), payload.get("agent_id") or ""
    folder = payload["cwd"] if isinstance(payload.get("cwd"), str) and payload["cwd"] else os.curdir
    event = AgentEvent("other", folder, os.environ.get("CLAUDE_PROJECT_DIR", ""), session, subagent)
    if name in ("SessionStart", "SubagentStart"):
        return event._replace(kind="start", is_fresh=payload.get("source") in ("startup", "clear", "compact"))
    if name == "UserPromptSubmit":
        return event._replace(kind="prompt", text=payload.get("prompt") or "")
    if name == "Stop":
        return event._replace(kind="stop", is_continuing=bool(payload.get("stop_hook_active")))
    # A shell command can remove code and then fail.
    if name in ("PostToolUse", "PostToolUseFailure") and tool in ("Bash", "PowerShell"):
        return event._replace(kind="shell", text=given.get("command") or "")
    path = given.get("file_path") or given.get("notebook_path")
    if name == "PostToolUse" and tool in ("Read", *_EDITS) and path:
        return event._replace(
            kind="edit" if tool in _EDITS else "read", path=os.path.abspath(os.path.join(folder, path))
        )
    return event


def write_reply(payload: dict[str, Any], reply: Reply) -> int:
    """Print the reply, and return the hook's exit status."""
    if reply.refusal:
        sys.stderr.buffer.write(reply.refusal.encode() + b"\n")  # as UTF-8, whatever the locale
        return 2
    answer: dict[str, object] = {"systemMessage": reply.notice} if reply.notice else {}
    if reply.context:
        answer["hookSpecificOutput"] = {"hookEventName": payload["hook_event_name"], "additionalContext": reply.context}
    if answer:
        print(json.dumps(answer))
    return 0

"""Gemini CLI's hooks."""

import os

from lorehooks.integrations.agents.adapters import Payload, codex, paths_at, text_at
from lorehooks.integrations.agents.event import AgentEvent

COUNTS_BYTES = False
OWN_HOOKS = ""

reply_data = codex.reply_data


def read_event(payload: Payload) -> AgentEvent:
    event = AgentEvent("other", text_at(payload, "cwd") or os.curdir, session=text_at(payload, "session_id"))
    arguments = payload.get("tool_input") or {}
    match payload.get("hook_event_name"), payload.get("tool_name"):
        case "SessionStart", _:
            return event._replace(kind="resume" if payload.get("source") == "resume" else "start")
        # The automatic trigger fires before every turn, whether or not a compaction follows.
        case "PreCompress", _ if payload.get("trigger") == "manual":
            return event._replace(kind="before_compaction")
        case "BeforeAgent", _:
            return event._replace(kind="prompt", text=text_at(payload, "prompt"))
        case "AfterTool", "run_shell_command":
            folder = os.path.join(event.folder, text_at(arguments, "dir_path"))
            return event._replace(kind="shell", folder=folder, project=event.folder, text=text_at(arguments, "command"))
        case "AfterTool", "read_file" | "read_many_files":
            return event._replace(kind="read", paths=paths_at(arguments, "file_path", "include"))
        case "AfterTool", "write_file" | "replace":
            return event._replace(kind="edit", paths=paths_at(arguments, "file_path"))
        case "AfterAgent", _:
            return event._replace(kind="stop", is_continuing=bool(payload.get("stop_hook_active")))
    return event

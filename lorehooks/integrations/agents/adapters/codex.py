"""Codex CLI's hooks. They are Claude Code's, but it reads files by shell and edits them by patch."""

from lorehooks.integrations.agents.adapters import Payload, claude, text_at
from lorehooks.integrations.agents.event import AgentEvent, Reply
from lorehooks.integrations.agents.named_paths import patched_paths

COUNTS_BYTES = True  # 2,500 tokens, at about four bytes each
OWN_HOOKS = ""


def read_event(payload: Payload) -> AgentEvent:
    event = claude.read_event(payload)
    if (payload.get("hook_event_name"), payload.get("tool_name")) == ("PostToolUse", "apply_patch"):
        return event._replace(kind="edit", paths=patched_paths(text_at(payload["tool_input"], "command")))
    return event


def reply_data(payload: Payload, event: AgentEvent, reply: Reply) -> Payload:
    if event.kind == "stop":  # where its schema forbids context
        reply = Reply(refusal=reply.refusal or reply.context, notice=reply.notice)
    return claude.reply_data(payload, event, reply)

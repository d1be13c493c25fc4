"""The agents' hooks: what is measured, and the target for each."""

import json
import subprocess
import uuid
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cases import FILES, FLOOR, LOREHOOKS, Case
from benchmarks.repositories import BIG_FILE, NAMED_FUNCTION, UNNAMED_FILE, big_file, build, git
from benchmarks.timing import Run


def _event(root: Path, agent: str = "claude", prints: str = "", **fields: object) -> Run:
    def text() -> str:  # a new conversation each time, as a learning is shown once in each
        return json.dumps({"session_id": str(uuid.uuid4()), "cwd": str(root), **fields})

    return Run(root, [LOREHOOKS, "agent-hook", "--agent", agent], prints=prints, stdin=text)


def _tool(root: Path, name: str, prints: str = "", **tool_input: str) -> Run:
    return _event(root, prints=prints, hook_event_name="PostToolUse", tool_name=name, tool_input=tool_input)


def agent(folder: Path) -> Iterator[Case]:
    root = build(folder / "large-1000", FILES, 1000)
    floor = Run(root, FLOOR)
    yield from _claude(root, floor)
    yield from _quiet_shell_reads(root, floor)


def _claude(root: Path, floor: Run) -> Iterator[Case]:
    title = (root / ".lore/learnings/2026-01-01-note-0.md").read_text().split("\n")[1].removeprefix("title: ")
    for name in ("Read", "Edit"):
        yield Case(f"Agent {name}, nothing to show", _tool(root, name, file_path=str(root / UNNAMED_FILE)), floor, 2)
        yield Case(f"Agent {name}, showing a learning", _tool(root, name, title, file_path=BIG_FILE), floor, 4)
    edit = _tool(root, "Edit", title, file_path=str(root / BIG_FILE))

    def comment() -> None:
        (root / BIG_FILE).write_text(f"{big_file()}# {uuid.uuid4()}\n")

    def remove() -> None:
        comment()
        subprocess.run(edit.command, cwd=root, input=edit.stdin().encode(), capture_output=True, check=True)
        (root / BIG_FILE).write_text(big_file(without=NAMED_FUNCTION))

    told = edit.stdin()
    subprocess.run(edit.command, cwd=root, input=told.encode(), capture_output=True, check=True)
    again = edit._replace(stdin=lambda: told, prepare=comment, prints="")
    yield Case("Agent Edit of a file with a named symbol, already shown", again, floor, 2)
    yield Case("Agent Edit that removes a named function", edit._replace(prepare=remove, prints="stale"), floor, 4)
    git(root, "checkout", "-q", BIG_FILE)
    yield Case("Agent Bash, nothing to show", _tool(root, "Bash", command="git status"), floor, 2)
    weak = _event(root, hook_event_name="UserPromptSubmit", prompt="Please explain how the weather works")
    strong = _event(root, prints=title, hook_event_name="UserPromptSubmit", prompt=f"Change {NAMED_FUNCTION}: {title}")
    yield Case("Agent prompt, nothing to show", weak, floor, 2)
    yield Case("Agent prompt, showing a learning", strong, floor, 4)


def _quiet_shell_reads(root: Path, floor: Run) -> Iterator[Case]:
    command = {"command": f"sed -n 1,80p {UNNAMED_FILE}"}

    def after(event: str, tool: str) -> dict[str, object]:
        return {"hook_event_name": event, "tool_name": tool, "tool_input": command}

    payloads: dict[str, dict[str, object]] = {
        "claude": after("PostToolUse", "Bash"),
        "codex": after("PostToolUse", "Bash") | {"turn_id": "one"},
        "gemini": after("AfterTool", "run_shell_command"),
        "cursor": after("postToolUse", "Shell") | {"workspace_roots": [str(root)]},
        "copilot": {"toolName": "bash", "toolArgs": json.dumps(command), "toolResult": {}},
    }
    for name, payload in payloads.items():
        yield Case(f"`--agent {name}`, a shell read with nothing to show", _event(root, name, "", **payload), floor, 2)

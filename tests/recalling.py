import json

import pytest

from tests.sandbox import GATEWAY_WITHOUT_RETRY

MARK = "may be stale: gateway.py#Gateway.retry is gone. To update it: lorehooks note --replaces l-aaaaaa01"


class Agent:
    """Sends one conversation's events to the real hook, and returns what the agent would be told."""

    def __init__(self, repo, **fields):
        self.repo = repo
        self.fields = {"session_id": "one", "cwd": str(repo.root), "transcript_path": "missing.jsonl"} | fields

    def event(self, name, **fields):
        done = self.repo.lore("agent-hook", stdin=json.dumps(self.fields | {"hook_event_name": name} | fields))
        assert done.stderr == ""
        if not done.stdout:
            return ""
        output = json.loads(done.stdout)["hookSpecificOutput"]
        assert output["hookEventName"] == name
        assert len(output["additionalContext"].encode("utf-16-le")) // 2 <= 10_000
        return output["additionalContext"]

    def start(self, source="startup"):
        return self.event("SessionStart", source=source)

    def prompt(self, text):
        return self.event("UserPromptSubmit", prompt=text)

    def tool(self, name, path):
        return self.event("PostToolUse", tool_name=name, tool_input={"file_path": str(self.repo.root / path)})

    def shell(self, command="true"):
        status = self.repo.run("sh", "-c", command).returncode
        name = "PostToolUseFailure" if status else "PostToolUse"
        return self.event(name, tool_name="Bash", tool_input={"command": command})


@pytest.fixture
def stale(guarded):
    """The method that l-aaaaaa01 names was deleted in a commit that skipped the gate."""
    guarded.write("gateway.py", GATEWAY_WITHOUT_RETRY)
    guarded.commit()
    return guarded

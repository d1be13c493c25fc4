"""Transcripts in the shape that Claude Code writes."""

import json
import os
import re
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

TYPO = ("git log --onelin", "fatal: unrecognized argument: --onelin", "git log --oneline")


class Transcript:
    def __init__(self, cwd, days_ago=0):
        self.cwd = str(cwd)
        self.time = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat().replace("+00:00", "Z")
        self.lines = []

    def record(self, kind, block, **fields):
        record = {"type": kind, "cwd": self.cwd, "timestamp": self.time, "message": {"content": [block]}, **fields}
        self.lines.append(json.dumps(record, ensure_ascii=False))
        return self

    def call(self, name="Bash", **given):
        id = f"toolu_{uuid.uuid4().hex}"
        self.record("assistant", {"type": "tool_use", "id": id, "name": name, "input": given})
        return id

    def result(self, id, content="", is_error=False, **fields):
        flag = {} if is_error is None else {"is_error": is_error}
        return self.record("user", {"type": "tool_result", "tool_use_id": id, "content": content, **flag}, **fields)

    def passes(self, command, output=""):
        return self.result(self.call(command=command), output)

    def fails(self, command, error):
        return self.result(self.call(command=command), f"Exit code 1\n{error}", is_error=True)

    def corrects(self, failed, error, fix):
        return self.fails(failed, error).passes(fix)

    def edits(self):
        return self.result(self.call("Edit", file_path="app.py"), "Updated", is_error=None)

    def save(self, name="main.jsonl", encoding="utf-8", newline="\n"):
        file = Path(os.environ["CLAUDE_CONFIG_DIR"], "projects", re.sub("[^A-Za-z0-9]", "-", self.cwd), name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes("".join(line + newline for line in self.lines).encode(encoding))
        return file

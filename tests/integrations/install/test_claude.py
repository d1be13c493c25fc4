import json
import shutil

import pytest

from lorehooks.integrations.install.agents.table import CLAUDE, LESSONS
from tests.recalling import MARK

SETTINGS, SERVERS = CLAUDE.hooks_file, CLAUDE.servers_file
THEIRS = {"model": "é", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}], "Other": []}}


def test_it_merges_is_safe_to_repeat_and_undoes_exactly(repo):
    repo.write(SETTINGS, (json.dumps(THEIRS, indent=4, ensure_ascii=False) + "\n").replace("\n", "\r\n").encode())
    repo.write(SERVERS, json.dumps({"mcpServers": {"other": {"command": "other"}}}, indent="\t") + "\n")
    repo.write(LESSONS, "Our own command\n")
    before = repo.commit()
    repo.lore("init", "--claude")
    hooks = json.loads(repo.read(SETTINGS))["hooks"]
    assert len(hooks["Stop"]) == 2 and {"SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse"} < set(hooks)
    assert list(json.loads(repo.read(SERVERS))["mcpServers"]) == ["other", "lorehooks"]
    repo.commit()
    repo.lore("init", "--claude")
    assert repo.git("status", "--porcelain") == ""
    repo.lore("init", "--claude", "--undo")
    assert repo.git("diff", before) == ""


def test_undo_leaves_no_file_and_reports_an_edited_entry(repo):
    repo.lore("init", "--claude")
    assert "lorehooks lessons" in repo.read(LESSONS)
    repo.lore("init", "--claude", "--undo")
    assert [path.name for path in repo.root.iterdir()] == [".git"]
    repo.lore("init", "--claude")
    repo.edit(SERVERS, '"command": "lorehooks"', '"command": "bin/lorehooks"')
    assert f"{SERVERS} has an edited" in repo.lore("init", "--claude", "--undo").stdout
    assert "bin/lorehooks" in repo.read(SERVERS)


def test_the_committed_command_works_and_is_silent_without_lorehooks(stale, tmp_path):
    stale.lore("init", "--claude")
    command = json.loads(stale.read(SETTINGS))["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
    event = json.dumps(
        {"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "gateway.py"}}
    )
    assert MARK in stale.run("sh", "-c", command, stdin=event, code=0).stdout
    assert stale.run(shutil.which("sh"), "-c", command, stdin=event, code=0, env={"PATH": str(tmp_path)}).said == ""


@pytest.mark.parametrize(
    ("name", "text"), [(SERVERS, "{,}"), (SETTINGS, "[]"), (SETTINGS, '{"hooks": {"Stop": [{"hooks": 1}]}}')]
)
def test_an_unreadable_file_changes_nothing(repo, name, text):
    repo.write(name, text)
    repo.commit()
    assert f"error: {name} " in repo.lore("init", "--claude", code=2).stderr
    assert repo.git("status", "--porcelain") == ""


def test_it_writes_nothing_through_a_link_that_leaves_the_repository(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.root / ".claude").symlink_to(tmp_path / "outside")
    assert "symlink" in repo.lore("init", "--claude", code=2).stderr
    assert list((tmp_path / "outside").iterdir()) == []

"""One conversation in each agent's dialect, through the commands that `init` wrote."""

import json
import shutil

import pytest

from tests.integrations.agents.dialects import DIALECTS, Claude, Copilot, CopilotInClaudesSettings, Cursor, Gemini
from tests.recalling import MARK
from tests.sandbox import Sandbox

TITLE = "Retry with the original key"
REMOVED = "no longer in the working tree"
PACKAGES = {
    "claude": ("@anthropic-ai/claude-agent-sdk@0.3.358", "sdk"),
    "gemini": ("@google/gemini-cli-core@0.61.0", "dist/src/hooks/types"),
    "copilot": ("@github/copilot-sdk@1.0.15", "dist/types"),
}

each_dialect = pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.name)


@pytest.fixture
def project(guarded):
    guarded.learn("l-bbbbbb02", title="Amounts are whole cents", standing="true")
    guarded.learn("l-cccccc03", "other.txt", title="Keep it sorted")
    guarded.commit()
    return guarded


def wired(repo, dialect):
    repo.lore("init", "--agent", dialect.name)
    return dialect(repo)


def converse(agent):
    repo = agent.repo
    assert agent.start().count("Amounts are whole cents") == 1
    assert agent.prompt("tidy up @other.txt, please").count("Keep it sorted") == 1
    assert agent.shell("sed -n 1,20p gateway.py").count(TITLE) == 1
    assert agent.shell("cat gateway.py") == ""
    told = agent.delete_retry()
    assert told.count(REMOVED) == 1 and MARK in told
    repo.lore("findings", "add", "Export drops a row")
    refusal = agent.stop()
    assert MARK in refusal and refusal.count("Export drops a row") == 1 and "lessons add" in refusal
    repo.note("Never retry", "--replaces", "l-aaaaaa01", "--touches", "gateway.py#Gateway.charge")
    repo.lore("findings", "discharge", "1", "It was the test's data")
    assert agent.shell("git add -A") == ""
    assert agent.stop(again=True) == ""
    assert repo.check()["ok"]


@each_dialect
def test_the_whole_conversation(project, dialect):
    converse(wired(project, dialect))


@pytest.fixture(scope="module")
def published_types(tmp_path_factory):
    """The agents' own packages, only unpacked, and a compiler for their types."""
    if not shutil.which("npm"):
        pytest.skip("the agents' types come by npm")
    folder = Sandbox(tmp_path_factory.mktemp("types"))
    folder.run("npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", "typescript@5.9.3", code=0)
    for name, (package, _) in PACKAGES.items():
        archive = folder.run("npm", "pack", "--silent", "--ignore-scripts", package, code=0).stdout.strip()
        shutil.unpack_archive(folder.root / archive, folder.root / name, filter="data")
    return folder


@pytest.mark.parametrize("dialect", [Claude, Gemini, Copilot], ids=lambda dialect: dialect.name)
def test_each_reply_has_the_type_that_the_agent_publishes(project, published_types, dialect):
    def type_of(event):
        if dialect is Claude:
            return "SyncHookJSONOutput"
        return f"{event}Output" if dialect is Gemini else f"{event[0].upper()}{event[1:]}HookOutput"

    agent = wired(project, dialect)
    converse(agent)
    assert len(agent.replies) == 5
    lines = [f'import type * as agent from "./{dialect.name}/package/{PACKAGES[dialect.name][1]}";']
    for number, (event, reply) in enumerate(agent.replies):
        lines.append(f"const right{number}: agent.{type_of(event)} = {json.dumps(reply)};")
        lines += ["// @ts-expect-error", f"const wrong{number}: agent.{type_of(event)} = {{additional_context: ''}};"]
    source = published_types.write(f"{dialect.name}-replies.ts", "\n".join(lines))
    options = ("--noEmit", "--strict", "--skipLibCheck", "--module", "preserve", "--target", "es2022")
    published_types.run("node", "node_modules/typescript/bin/tsc", *options, source, code=0)


@each_dialect
def test_a_removal_holds_the_stop_once_and_is_said_again_after_a_compaction(project, dialect):
    agent = wired(project, dialect)
    agent.start()
    agent.delete_retry()
    assert MARK in agent.stop()
    assert agent.stop(again=True) == ""
    told = agent.compact() + agent.shell("true")
    assert told.count(REMOVED) == 1 and "Amounts are whole cents" in told
    assert agent.shell("true") + agent.stop() == ""


@each_dialect
def test_the_lesson_reminder_reaches_the_model(project, dialect):
    agent = wired(project, dialect)
    agent.edit(project.write("new.py", "x = 1\n"))
    assert "lessons add" in agent.stop()


@each_dialect
def test_a_reply_stays_within_the_agents_limit(project, dialect):
    for number in range(12):
        project.learn(f"l-{number:08x}", "other.txt", title="鍵" * 100, body="鍵 " * 2000, standing="true")
        project.lore("findings", "add", "鍵" * 390)
    agent = wired(project, dialect)
    for told in (agent.start(), agent.shell("cat gateway.py other.txt")):
        assert 0 < len(told.encode() if dialect.name in ("codex", "copilot") else told) <= 10_000


@each_dialect
def test_a_broken_install_exits_0(project, dialect, tmp_path, monkeypatch):
    agent = wired(project, dialect)
    Sandbox(tmp_path).write("bin/lorehooks", "#!/bin/sh\nexit 2\n")
    (tmp_path / "bin/lorehooks").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    assert agent.start() + agent.prompt("retry") + agent.shell("true") + agent.stop() == ""


def test_cursor_is_answered_once_whichever_settings_have_the_hooks(project, tmp_path):
    project.lore("init", "--claude")
    project.commit()
    both = project.clone(tmp_path / "both")
    converse(Cursor(project, Claude.settings))
    both.lore("init", "--agent", "cursor")
    converse(Cursor(both, Claude.settings, Cursor.settings))


def test_copilot_is_answered_in_its_own_form_by_claudes_hooks_unless_it_has_its_own(project):
    project.lore("init", "--claude")
    agent = CopilotInClaudesSettings(project)
    assert "Amounts are whole cents" in agent.start()
    assert agent.prompt("tidy up @gateway.py") == ""  # it would drop the reply
    assert TITLE in agent.edit("gateway.py")
    project.lore("findings", "add", "Export drops a row")
    assert "Export drops a row" in agent.stop()
    project.lore("init", "--agent", "copilot")
    assert agent.start() + agent.shell("cat other.txt") + agent.stop() == ""
    assert "Keep it sorted" in Copilot(project).shell("cat other.txt")


def test_what_cursor_may_drop_at_a_prompt_is_told_again_at_the_read(project):
    agent = wired(project, Cursor)
    assert TITLE in agent.prompt("see @gateway.py")
    assert agent.prompt("see @gateway.py") == ""
    assert TITLE in agent.shell("cat gateway.py")


def test_what_copilots_subagent_is_told_is_not_recorded_for_its_parent(project):
    agent = wired(project, Copilot)
    assert "Amounts are whole cents" in agent.send("subagentStart", agentName="explore")
    assert "Amounts are whole cents" in agent.send("sessionStart", source="resume")


def test_an_interrupted_cursor_is_not_sent_on(project):
    project.lore("findings", "add", "Export drops a row")
    assert wired(project, Cursor).send("stop", status="aborted", loop_count=0) == ""

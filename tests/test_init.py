"""Wiring a repository."""

import pytest
import yaml

from tests.sandbox import GATEWAY_WITHOUT_RETRY

CONFIG = ".pre-commit-config.yaml"
SOURCE = "--source=git@example.com:team/lorehooks.git@v1"
OURS = {
    "repo": "git@example.com:team/lorehooks.git",
    "rev": "v1",
    "hooks": [{"id": "lorehooks-check"}, {"id": "lorehooks-push"}],
}
TYPES = {"pre-commit", "pre-merge-commit", "pre-push"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "repos: []  # none yet\n",
        "repos:\n",
        "repos:\n- repo: x\n  hooks:\n  - {id: a, args: &x [b]}\n  - id: c\n    args: *x\n",
        "# top\nrepos:\n-   repo: x  # why\n    hooks:\n    -   id: a\n        args: [b]\n\n# ci\nci: {a: b}\n",
        "repos:\r\n  - repo: x\r\n    hooks:\r\n      - id: a\r\n        files: |\r\n          x\r\na: b\r\n",
        "default_install_hook_types: [commit-msg, pre-commit]  # ours\nrepos: [{repo: x, hooks: [{id: a}]}]",
        "\ufeff---\ndefault_install_hook_types:\n  - pre-push # ours\nrepos:\n  - repo: x\n    hooks: [{id: a}]",
    ],
)
def test_it_adds_to_any_config_and_keeps_what_is_there(repo, text):
    repo.write(CONFIG, text.encode())
    repo.lore("init", SOURCE)
    edited = (repo.root / CONFIG).read_bytes().decode()
    before, after = yaml.safe_load(text) or {}, yaml.safe_load(edited)
    assert after["repos"] == [*(before.get("repos") or []), OURS]
    assert set(after["default_install_hook_types"]) == TYPES | set(before.get("default_install_hook_types", []))
    assert all("#" + line.partition("#")[2] in edited for line in text.splitlines() if "#" in line)
    assert edited.count("\r") == (edited.count("\n") if "\r" in text else 0)
    assert "already" in repo.lore("init", SOURCE).stdout
    assert (repo.root / CONFIG).read_bytes().decode() == edited


def test_other_hooks_keep_their_stages_and_the_user_is_told_what_that_means(repo):
    repo.write(CONFIG, "repos:\n  - repo: x\n    hooks:\n      - id: a\n")
    assert "default_stages" in repo.lore("init", SOURCE).stdout
    assert "default_stages" not in repo.read(CONFIG)


def test_with_no_source_it_writes_a_local_hook_that_works(guarded):
    guarded.lore("init")
    assert yaml.safe_load(guarded.read(CONFIG))["repos"][0]["repo"] == "local"
    guarded.commit()
    guarded.run("pre-commit", "install", code=0)
    guarded.write("gateway.py", GATEWAY_WITHOUT_RETRY)
    assert "SKIP=lorehooks-check git commit" in guarded.run("git", "commit", "-am", "x", code=1).said
    guarded.git("commit", "-am", "x", env={"SKIP": "lorehooks-check"})


@pytest.mark.parametrize("text", ["repos: [", "- a\n", "repos: 3\n"])
def test_a_broken_config_is_left_alone(repo, text):
    repo.write(CONFIG, text)
    assert CONFIG in repo.lore("init", code=2).stderr
    assert repo.read(CONFIG) == text


@pytest.mark.parametrize("source", ["https://example.com/x", "git@example.com:x.git", "ssh://git@example.com/x"])
def test_a_source_needs_a_ref(repo, source):
    assert "URL@REF" in repo.lore("init", "--source", source, code=2).stderr


def test_plain_hooks_honour_the_hooks_path(guarded):
    guarded.git("config", "core.hooksPath", "tools/hooks")
    guarded.write("src/x", "")
    guarded.lore("init", "--git-hook", cwd="src")
    assert sorted(hook.name for hook in (guarded.root / "tools/hooks").iterdir()) == ["pre-commit", "pre-merge-commit"]
    assert "already" in guarded.lore("init", "--git-hook").stdout
    guarded.write("gateway.py", GATEWAY_WITHOUT_RETRY)
    assert "error[gone]" in guarded.run("git", "commit", "-am", "x", code=1).said


@pytest.mark.parametrize(("line", "remedy"), [("# lorehooks check", "add the line"), ("lorehooks check", "chmod +x")])
def test_a_hook_that_would_not_run_the_check_is_not_taken_for_ours(repo, line, remedy):
    repo.write(".git/hooks/pre-commit", f"#!/bin/sh\n{line}\n")
    assert remedy in repo.lore("init", "--git-hook", code=2).stderr


def test_someone_elses_hook_is_never_overwritten(repo):
    repo.write(".git/hooks/pre-merge-commit", "#!/bin/sh\nmine\n")
    assert "lorehooks check || exit" in repo.lore("init", "--git-hook", code=2).stderr
    assert repo.read(".git/hooks/pre-merge-commit") == "#!/bin/sh\nmine\n"
    assert not (repo.root / ".git/hooks/pre-commit").exists()

"""Containers, self-hosted runners and old git."""

import os
import shlex
import shutil
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these runners are Linux")
ANOTHER_OWNER = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}  # git's own switch, as only root can give files away


def program(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(["#!/bin/sh", *lines, ""]))
    path.chmod(0o755)
    return path


def run_in(hub, workspace, merge, head, **options):
    return hub.run("pull_request", hub.payload(head), merge, workspace=workspace, **options)


@pytest.mark.parametrize("folder", [".", "src"])
def test_a_container_job_trusts_its_workspace_and_changes_no_setting(broken, sealed, folder):
    broken.dev.write("src/a.txt", "a\n")
    head, merge = broken.push()
    workspace = broken.checkout(merge, depth=0)
    settings = (sealed / ".gitconfig").read_text(), workspace.read(".git/config")
    env = ANOTHER_OWNER | {"GITHUB_WORKSPACE": str(workspace.root.parent)}
    job = run_in(broken, workspace, merge, head, code=1, env=env, working_directory=folder)
    assert job.states == {"gateway.py#Gateway.retry": "gone!"}
    assert ((sealed / ".gitconfig").read_text(), workspace.read(".git/config")) == settings


def test_a_container_job_fetches_and_reads_history(broken):
    if os.geteuid() != 0:
        pytest.skip("only root can give the checkout to another user")
    broken.origin.write("gateway.py", broken.origin.read("gateway.py") + "# tuned\n")
    broken.origin.git("commit", "-qam", "Tune", "--author=Example Expert <expert@example.com>")
    broken.dev.git("stash", "-q")
    broken.rebranch()
    broken.dev.remove("gateway.py")
    head, merge = broken.push()
    workspace = broken.checkout(merge)
    workspace.run("chown", "-R", "1001", ".", code=0)
    run_in(broken, workspace, merge, head, code=1, env={"GITHUB_WORKSPACE": str(workspace.root)})
    assert "Example Expert" in broken.forge.body


def test_a_repository_around_the_workspace_is_not_trusted(broken):
    broken.dev.write("src/a.txt", "a\n")
    head, merge = broken.push()
    checkout = broken.checkout(merge, depth=0)
    env = ANOTHER_OWNER | {"GITHUB_WORKSPACE": str(checkout.root / "src")}
    log = run_in(broken, checkout, merge, head, code=2, env=env, working_directory="src").log
    assert "dubious ownership" in log and "within the job's workspace" in log


@pytest.mark.parametrize("install", [True, False])
def test_the_fallback_python_finds_its_library(broken, tmp_path, install):
    home = tmp_path / "tool cache/x64"
    python = program(
        home / "bin/python",
        f'[ "$LD_LIBRARY_PATH" = "{home}/lib:/theirs" ] || {{ echo "cannot open libpython"; exit 127; }}',
        f'exec {shlex.quote(sys.executable)} "$@"',
    )
    for name in ("python3", "python"):
        program(tmp_path / "old" / name, "exit 1")
    env = {"PATH": f"{tmp_path / 'old'}:{os.environ['PATH']}", "LD_LIBRARY_PATH": "/theirs"}
    assert broken.pull_request(code=1, install=install, fallback=str(python), env=env).outputs["broken"] == "1"


def test_git_before_2_31_gets_the_token(broken, tmp_path):
    program(tmp_path / "old/git", "unset GIT_CONFIG_COUNT", f'exec {shlex.quote(shutil.which("git"))} "$@"')
    (broken.forge.git_root / "example").mkdir(parents=True)
    (broken.forge.git_root / "example/shop").symlink_to(broken.origin.root)
    broken.remote = f"{broken.forge.url}/example/shop"
    job = broken.pull_request(code=1, env={"PATH": f"{tmp_path / 'old'}:{os.environ['PATH']}"})
    assert job.outputs["broken"] == "1"

"""A printed command runs in the shell and the folder that the reader committed from."""

import os
import shutil

import pytest

from lorehooks.base.text import printable
from tests.sandbox import GATEWAY_WITHOUT_RETRY


def command_in(said, containing):
    return next(line for line in said.splitlines() if line.startswith("    ") and containing in line)


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_teammate_who_has_lorehooks_only_through_the_runner(guarded, published, runner):
    folders = [folder for folder in os.get_exec_path() if not shutil.which("lorehooks", path=folder)]
    env = {"PATH": os.pathsep.join(folders)}
    guarded.write("sub/keep.txt", "")
    guarded.lore("init", "--source", f"{published.root.as_uri()}@{published.git('rev-parse', 'HEAD')}")
    guarded.commit()
    guarded.run(runner, "install", "--install-hooks", code=0)
    guarded.write("gateway.py", GATEWAY_WITHOUT_RETRY)
    said = guarded.run("git", "commit", "-am", "x", code=1, cwd="sub", env=env).said
    remedy = command_in(said, "--retire").replace("<reason>", "No retries")
    guarded.run("sh", "-c", remedy, code=0, cwd="sub", env=env)
    guarded.run("git", "commit", "-am", "x", code=0, cwd="sub", env=env)


def test_remedies_mean_the_same_in_a_subfolder(guarded):
    guarded.write("README.md", "Root\n")
    guarded.write("sub/README.md", "Sub\n")
    guarded.learn("l-bbbbbb02", "other.txt", "README.md")
    guarded.commit()
    guarded.lore("init", "--git-hook")
    guarded.git("rm", "-q", "other.txt")
    said = guarded.run("git", "commit", "-m", "x", code=1, cwd="sub").said
    guarded.run("sh", "-c", command_in(said, "README.md"), code=0, cwd="sub")
    assert [each["touches"] for each in guarded.json("why", "README.md")["learnings"]] == [["README.md"]]
    assert guarded.json("why", "sub/README.md")["learnings"] == []

    guarded.git("reset", "-q", ".lore")
    said = guarded.run("git", "commit", "-m", "x", code=1, cwd="sub").said
    guarded.run("sh", "-c", command_in(said, "git add"), code=0, cwd="sub")
    guarded.git("commit", "-m", "x", cwd="sub")


@pytest.mark.parametrize("odd", ["\u2009", "\u200f", "\U0001fae8", "\u202e", "\x1b", "\t"])
def test_a_printed_fix_runs_whatever_the_path_has(guarded, odd):
    guarded.learn("l-bbbbbb02", f"a{odd}b.txt")
    guarded.write("new.txt", "new\n")
    guarded.stage()
    guarded.run_printed(guarded.lore("check", code=1).said, "lorehooks fix", touch="new.txt")
    assert guarded.check()["ok"]


def test_only_what_can_steer_or_disguise_a_terminal_is_escaped():
    scotland = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    ordinary = f"10\u2009000 \u05d0\u200f \u061c\u00ad \U0001fae9 \ue000 \u200b {scotland}"
    assert printable(ordinary) == ordinary
    assert printable("\x1b\x9b\r\u202e\u2066\u2028\U000e0041\udce9") == r"\x1b\x9b\r\u202e\u2066\u2028\U000e0041\udce9"

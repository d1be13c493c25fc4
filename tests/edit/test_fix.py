"""Re-pointing touches."""

import pytest

FILE = ".lore/learnings/l-aaaaaa01.md"


@pytest.fixture
def renamed(guarded):
    guarded.edit("gateway.py", "def retry", "def again")
    guarded.stage()
    return guarded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "touches",
    [
        "touches:\r\n  # why\r\n  -   {0}   # and this\r\n  - other.txt\r\n",
        "Touches: [ other.txt,'{0}' ]\n",
        'touches: "{0}"\n',
        "touches:\n- >-\n  {0}\n",
    ],
)
def test_every_other_byte_stays(guarded, touches, encoding):
    text = (
        "---\ntitle: Café: gateway.py#Gateway.retry\nid: l-aaaaaa01\n" + touches + "x: y\n---\ngateway.py#Gateway.retry"
    )
    guarded.write(FILE, text.format("gateway.py#Gateway.retry").encode(encoding))
    guarded.commit()
    guarded.edit("gateway.py", "def retry", "def again")
    guarded.stage()
    guarded.lore("fix")
    expected = text.replace(">-\n  {0}", "{0}").format("gateway.py#Gateway.again")
    assert (guarded.root / FILE).read_bytes() == expected.encode(encoding)
    assert guarded.git("diff") == ""


def test_a_new_name_that_needs_quotes_gets_them(repo):
    repo.write("a.txt", "text\n")
    repo.write(FILE, "---\ntitle: A\ntouches: [a.txt]\n---\n")
    repo.commit()
    repo.git("mv", "a.txt", "[id], b.txt")
    repo.lore("fix")
    assert repo.read(FILE) == '---\ntitle: A\ntouches: ["[id], b.txt"]\n---\n'


def test_a_dry_run_changes_nothing_and_a_second_run_finds_nothing(renamed):
    before = renamed.read(FILE)
    assert "+ gateway.py#Gateway.again" in renamed.lore("fix", "--dry-run").stdout
    assert renamed.read(FILE) == before
    assert len(renamed.json("fix")["fixed"]) == 1
    assert renamed.lore("fix").stdout == "Nothing to re-point.\n"


def test_an_unrelated_edit_stays_unstaged(renamed):
    renamed.edit(FILE, "bills twice", "is my unfinished thought")
    renamed.lore("fix")
    staged = renamed.git("show", f":{FILE}")
    assert ("Gateway.again" in staged, "unfinished" in staged) == (True, False)
    assert all(text in renamed.read(FILE) for text in ("Gateway.again", "unfinished"))


def test_after_commit_all_is_refused_it_follows_the_unstaged_move(guarded):
    guarded.lore("init", "--git-hook")
    guarded.edit("gateway.py", "def retry", "def again")
    assert "lorehooks fix" in guarded.run("git", "commit", "-am", "Rename", code=1).said
    guarded.lore("fix")
    guarded.lore("check")
    guarded.git("commit", "-am", "Rename")
    guarded.lore("status", "--strict")


def test_a_range(renamed):
    start = renamed.git("rev-parse", "HEAD")
    renamed.commit()
    assert f"lorehooks fix --from-ref {start}" in renamed.lore("check", "--from-ref", start, code=1).stdout
    renamed.lore("fix", "--from-ref", start)
    assert renamed.lore("check").said == ""
    renamed.commit()
    assert renamed.check("--from-ref", start)["ok"]


def test_history_traces_a_stale_touch_over_several_moves(renamed):
    renamed.commit()
    renamed.git("mv", "gateway.py", "client.py")
    renamed.commit()
    assert [verdict["to"] for verdict in renamed.json("status")["verdicts"]] == ["client.py#Gateway.again"]
    renamed.lore("fix")
    assert "client.py#Gateway.again" in renamed.git("show", f":{FILE}")


def test_to_covers_a_rewrite_and_is_idempotent(guarded):
    guarded.write("gateway.py", "def resend(): pass\n")
    guarded.stage()
    assert "no clear new place" in guarded.lore("fix").stdout
    for expected in ("Re-pointed", "Nothing"):
        assert expected in guarded.lore("fix", "gateway.py#Gateway.retry", "--to", "gateway.py#resend").stdout
    assert guarded.states(stage=False) == {"gateway.py#Gateway.retry": "gone"}


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["gateway.py#Gateway.retry", "--to", "gateway.py#charge"], "not new in this change"),
        (["gateway.py#Gateway.retry", "--to", "other.txt"], "a symbol"),
        (["gateway.py#Gateway.retry", "--to", "gateway.py#agian"], "did you mean"),
        (["nothing.py", "--to", "other.txt"], "no live learning"),
        (["gateway.py"], "--to"),
    ],
)
def test_a_repointing_that_would_not_pass_is_refused(renamed, args, expected):
    assert expected in renamed.lore("fix", *args, code=2).stderr
    assert "Gateway.retry" in renamed.read(FILE)


def test_a_failure_to_stage_undoes_the_edit(renamed):
    renamed.write(".git/index.lock", "")
    renamed.lore("fix", code=2)
    assert "Gateway.retry" in renamed.read(FILE)


def test_mixed_encodings_keep_their_bytes(renamed):
    data = b"---\ntitle: Caf\xc3\xa9 \x93x\x94\nid: l-aaaaaa01\ntouches: [gateway.py#Gateway.retry]\n---\n\xff"
    renamed.write(FILE, data)
    renamed.lore("fix")
    assert (renamed.root / FILE).read_bytes() == data.replace(b"retry", b"again")


def test_an_edit_that_would_change_how_other_touches_read_is_refused(guarded):
    text = '---\ntitle: A\ntouches: [a["b,\u00a0c"]\n---\n'
    guarded.write(FILE, text)
    assert "by hand" in guarded.lore("fix", 'a["b', "--to", "other.txt", code=2).stderr
    assert guarded.read(FILE) == text

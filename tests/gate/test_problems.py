"""Faults in the learnings and settings themselves, and runs that cannot be made."""

import pytest

from tests.sandbox import GATEWAY_WITHOUT_RETRY, Sandbox

FAULTS = {
    "yaml": (".lore/learnings/x.md", '---\ntitle: A\nextra: "open\n---\n', 3, "not valid YAML"),
    "title": (".lore/learnings/x.md", "---\nid: l-bbbbbb02\n---\n", 1, "no title"),
    "front matter": (".lore/learnings/x.md", "Just text\n", 1, "no front matter"),
    "duplicate": (".lore/learnings/x.md", "---\ntitle: A\nid: l-aaaaaa01\n---\n", 3, "also used by"),
    "self": (".lore/learnings/x.md", "---\ntitle: A\nid: l-bbbbbb02\nreplaces: l-bbbbbb02\n---\n", 4, "cycle"),
    "toml": (".lore/config.toml", "ping = true\nfolders = [\n", 2, "not valid TOML"),
    "setting": (".lore/config.toml", "\nfolder = []\n", 2, "nearest valid one is `folders`"),
    "value": (".lore/config.toml", 'folders = ["../x"]\n', 1, "inside the repository"),
    "template": (".lore/templates/comment.md.j2", "ok\n{% if %}\n", 2, "not a valid template"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_blocks_only_the_change_that_brings_it(guarded, fault):
    file, text, line, message = FAULTS[fault]
    guarded.write(file, text)
    [problem] = guarded.check()["problems"]
    assert (problem["file"], problem["line"], problem["blocking"]) == (file, line, True)
    assert message in problem["message"]

    guarded.commit()
    guarded.write("other.txt", "edited\n")
    assert guarded.check()["problems"] == [problem | {"blocking": False}]
    assert f"warning: {file}:{line}" in guarded.lore("check").stdout
    guarded.lore("status", "--strict", code=1)

    guarded.write("gateway.py", GATEWAY_WITHOUT_RETRY)
    assert not guarded.check()["ok"]


def test_a_cycle_is_no_way_past_the_gate(guarded):
    guarded.learn("l-aaaaaa01", replaces="l-bbbbbb02")
    guarded.learn("l-bbbbbb02", replaces="l-aaaaaa01")
    assert [("cycle" in each["message"], each["blocking"]) for each in guarded.check()["problems"]] == [(True, True)]


def test_two_live_successors_both_guard_and_can_be_joined(guarded):
    guarded.learn("l-bbbbbb02", "other.txt", replaces="l-aaaaaa01")
    guarded.learn("l-cccccc03", "gateway.py", replaces="l-aaaaaa01")
    report = guarded.check()
    assert (report["ok"], report["live"]) == (True, 2)
    assert "--replaces l-bbbbbb02 --replaces l-cccccc03" in report["problems"][0]["message"]
    guarded.note("Joined", "--replaces", "l-bbbbbb02", "--replaces", "l-cccccc03")
    assert guarded.check()["problems"] == []


@pytest.mark.parametrize(
    "file", [".lore/x.md", ".lore/learnings/sub/x.md", ".lore/learnings/x.markdown", "pkg/.lore/learnings/x.md"]
)
def test_a_learning_where_it_would_not_be_read_is_reported(guarded, file):
    guarded.write(file, "---\ntitle: A\n---\n")
    for report in (guarded.check(), guarded.json("status")):
        assert [(each["file"], each["blocking"]) for each in report["problems"]] == [(file, False)]


def test_a_change_cannot_switch_off_its_own_check(guarded):
    guarded.write(".lore/config.toml", 'folders = ["docs/lore"]\n')
    assert "will no longer be read" in guarded.check()["problems"][0]["message"]
    guarded.write("gateway.py", GATEWAY_WITHOUT_RETRY)
    assert guarded.states() == {"gateway.py#Gateway.retry": "gone!"}


def test_learnings_in_a_configured_folder_guard(repo):
    repo.write(".lore/config.toml", 'folders = ["docs/lore"]\n')
    repo.write("a.txt", "a\n")
    assert repo.json("note", "Advice", "--touches", "a.txt")["written"][0]["file"].startswith("docs/lore/")
    repo.commit()
    repo.remove("a.txt")
    assert repo.states() == {"a.txt": "gone!"}


@pytest.mark.parametrize("command", [["check"], ["status"], ["note", "A"], ["init"], ["fix"]])
def test_outside_a_repository(tmp_path, command):
    done = Sandbox(tmp_path).lore(*command, code=2)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 2)
    assert "git init" in done.stderr


@pytest.mark.parametrize("ref", ["nope", "--output=x", ""])
def test_an_unknown_ref_is_no_pass(guarded, ref):
    assert "ref" in guarded.lore("check", f"--from-ref={ref}", code=2).stderr.replace("a commit", "a ref")


def test_a_missing_object_is_no_pass(guarded):
    oid = guarded.git("rev-parse", "HEAD:gateway.py")
    guarded.write("gateway.py", GATEWAY_WITHOUT_RETRY)
    guarded.stage()
    guarded.remove(f".git/objects/{oid[:2]}/{oid[2:]}")
    assert "git fsck" in guarded.lore("check", code=2).stderr


def test_a_grammar_that_fails_to_load_is_no_pass(guarded, tmp_path):
    (tmp_path / "tree_sitter_python.py").write_text("raise ImportError('bad wheel')\n")
    guarded.write("gateway.py", GATEWAY_WITHOUT_RETRY + "# retry\n")
    guarded.stage()
    assert "reinstall" in guarded.lore("check", code=2, env={"PYTHONPATH": str(tmp_path)}).stderr


@pytest.mark.parametrize(("id", "reported"), [("l-aaaaab01", 1), ("l-aaaa", 1), ("l-12345678", 0)])
def test_replacing_a_mistyped_id_is_reported(guarded, id, reported):
    guarded.learn("l-bbbbbb02", replaces=id)
    assert ["did you mean l-aaaaaa01" in each["message"] for each in guarded.check()["problems"]] == [True] * reported


@pytest.mark.parametrize("name", ["a.md", "z.md"])
def test_a_duplicate_id_is_reported_on_the_new_file(guarded, name):
    copy = guarded.write(f".lore/learnings/{name}", guarded.read(".lore/learnings/l-aaaaaa01.md"))
    for report in (guarded.json("status"), guarded.check()):
        assert [each["file"] for each in report["problems"]] == [copy]


@pytest.mark.parametrize("is_replaced", [False, True])
def test_renaming_a_learning_with_no_id_says_how_to_keep_its_id(guarded, is_replaced):
    guarded.write(".lore/learnings/old.md", "---\ntitle: A\ntouches: [other.txt]\n---\n")
    id = guarded.json("why", "other.txt")["learnings"][0]["id"]
    if is_replaced:
        guarded.note("--replaces", id, "--retire", "No longer")
    guarded.commit()
    guarded.git("mv", ".lore/learnings/old.md", ".lore/learnings/new.md")
    [problem] = guarded.check()["problems"]
    assert (problem["file"], problem["blocking"]) == (".lore/learnings/new.md", False)
    assert f"add `id: {id}`" in problem["message"]
    guarded.edit(problem["file"], "title:", f"id: {id}\ntitle:")
    assert guarded.check()["problems"] == []

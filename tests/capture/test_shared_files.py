"""The lessons and the rules are edited by people, in any encoding and on several branches."""

import pytest

from lorehooks.base.errors import LoreError
from lorehooks.capture.corrections.rules_file import RULES_FILE, add_rules
from lorehooks.capture.corrections.store import Correction
from lorehooks.git.repo import Repo

FILE = "MEMORY/LESSON.md"
LEGACY = [("cp1251", "Ошибка"), ("shift_jis", "表示の誤り"), ("gbk", "错误"), ("cp1252", "Café")]


@pytest.mark.parametrize(("encoding", "word"), LEGACY)
def test_a_legacy_lessons_file_keeps_its_bytes(repo, encoding, word):
    head, rest = f"# {word}\r\n\n".encode(encoding), f"- [2026-01-01 09:00] {word} -> {word}".encode(encoding)
    repo.write(FILE, head + rest)
    for refused in ([word, "Right"], ["a -> b", "Right"]):
        assert "save it as UTF-8" in repo.lore("lessons", "add", *refused, code=2).stderr
    when = repo.json("lessons", "add", "Wrong", "Right")["when"]
    assert "Nothing added" in repo.lore("lessons", "add", "Wrong", "Right").stdout
    assert (repo.root / FILE).read_bytes() == head + f"- [{when}] Wrong -> Right\r\n".encode() + rest


@pytest.mark.parametrize(("encoding", "word"), [*LEGACY, ("utf-8-sig", "Café"), ("utf-16", "Café")])
def test_the_rules_file_keeps_its_bytes(repo, encoding, word):
    head, rest = f"## git\r\n\n- {word}", f"\r\n\r\n\n## {word}\n{word}\n\n\n"
    repo.write(RULES_FILE, (head + rest).encode(encoding))
    rule = Correction("ab12", "git", "git a", "", "git b", 1, 0.9)
    with Repo(str(repo.root)) as opened:
        if (encoding, word) in LEGACY:
            with pytest.raises(LoreError, match="not UTF-8"):
                add_rules(opened, [rule._replace(fix=word)])
        add_rules(opened, [rule])
    expected = f"{head}\r\n- Use `git b`, not `git a`.{rest}<!-- lorehooks:added ab12 -->\r\n"
    assert (repo.root / RULES_FILE).read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize("join", ["merge", "rebase"])
@pytest.mark.parametrize("before", [None, "# Ours", "# Ours\r\n\r\n- [2026-01-01 09:00] Old → one\r\n  of two lines"])
def test_two_branches_that_each_add_a_lesson_merge(repo, before, join):
    if before:
        repo.write(FILE, before.encode())
    repo.commit()
    for branch in ("one", "two"):
        repo.git("checkout", "-qb", branch, "main")
        repo.lore("lessons", "add", f"Wrong {branch}", f"Right {branch}")
        repo.git("add", FILE)
        repo.git("commit", "-qm", branch)
    repo.git(join, "one")
    expected = [("Old", "one of two lines")] * ("Old" in str(before))
    expected += [("Wrong one", "Right one"), ("Wrong two", "Right two")]
    assert sorted((each["wrong"], each["instead"]) for each in repo.json("lessons")["lessons"]) == expected
    assert repo.read(FILE).count("# ") == 1


@pytest.mark.parametrize(("ours", "added"), [("*.md -merge", ""), ("*.png binary", "\n/LESSON.md merge=union\n")])
def test_a_teams_attributes_are_kept(repo, ours, added):
    attributes = repo.write("MEMORY/.gitattributes", ours)
    repo.lore("lessons", "add", "Wrong", "Right")
    assert (repo.read(attributes), repo.git("ls-files")) == (ours + added, "")

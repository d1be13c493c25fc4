"""The ways to tell `note` what a learning is about, and what it offers."""

import pytest

from tests.sandbox import GATEWAY


def stored(repo, *args, **options):
    return repo.json("note", *args, code=0, **options)["written"][0]["touches"]


@pytest.fixture
def shop(repo):
    repo.write("pay/gateway.py", GATEWAY + '\n\nDAYS = 31\nURL = env("GATEWAY_URL")\n')
    repo.write("package.json", '{"scripts": {"test": "vitest run", "build": "tsc"}}\n')
    repo.commit()
    return repo


@pytest.mark.parametrize(
    ("typed", "touch"),
    [
        ("pay/gateway.py:6", "pay/gateway.py#Gateway.retry"),
        ("retry", "pay/gateway.py#Gateway.retry"),
        ("Gateway.charge()", "pay/gateway.py#Gateway.charge"),
        ('DAYS#"31"', 'pay/gateway.py#DAYS#"31"'),
        ('pay/gateway.py#charge#"/charges"', 'pay/gateway.py#Gateway.charge#"/charges"'),
        ('pay#"GATEWAY_URL"', 'pay/#"GATEWAY_URL"'),
        ('pay/*.py#"GATEWAY_URL"', 'pay/*.py#"GATEWAY_URL"'),
        ("package.json#test", "package.json#scripts.test"),
    ],
)
def test_what_is_typed_is_stored_qualified(shop, typed, touch):
    assert stored(shop, "Advice", "--touches", typed) == [touch]
    assert shop.check()["ok"]


def test_a_glob_is_from_the_current_folder(shop):
    assert stored(shop, "Advice", "--touches", "*.py", cwd="pay") == ["pay/*.py"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("pay/gateway.py:8", "nothing is declared around line 8"),
        ("charge", "give one of: "),
        ("package.json#scripts.tests", "did you mean package.json#scripts.test"),
        ("package.json#vitest", "does not declare `vitest`"),
    ],
)
def test_what_is_unclear_is_refused(shop, typed, said):
    shop.write("other.py", "def charge(): pass\n")
    assert said in shop.lore("note", "Advice", "--touches", typed, code=2).stderr


def test_a_literal_in_both_text_and_code_gets_its_quote_offered_and_not_added(shop):
    text = "Keep 31 days, not 7, and read `GATEWAY_URL` in `retry`, by its `key`"
    done = shop.lore("note", text, "--touches", "pay/gateway.py")
    offers = [line.rpartition(": ")[2] for line in done.stderr.splitlines() if "nothing guards" in line]
    assert offers == ["""'pay/gateway.py#URL#"GATEWAY_URL"'""", """'pay/gateway.py#DAYS#"31"'"""]
    [learning] = shop.json("why", ".")["learnings"]
    assert learning["touches"] == ["pay/gateway.py", "pay/gateway.py#Gateway.retry"]
    shop.edit(learning["file"], "touches:\n", f"touches:\n  - {offers[1]}\n")
    shop.commit()
    shop.edit("pay/gateway.py", "31", "7")
    assert not shop.check()["ok"]


def test_a_successor_drops_a_touch(shop):
    shop.learn("l-aaaaaa01", "pay/gateway.py#Gateway.retry", "package.json", title="Call `retry` once")
    shop.commit()
    assert "its touches are" in shop.lore("note", "--replaces", "l-aaaaaa01", "--drop", "pay", code=2).stderr
    assert "--replaces" in shop.lore("note", "Advice", "--drop", "package.json", code=2).stderr
    assert stored(shop, "Do not `retry`", "--replaces", "l-aaaaaa01", "--drop", "gateway.py#retry", cwd="pay") == [
        "package.json"
    ]
    assert shop.check()["ok"]

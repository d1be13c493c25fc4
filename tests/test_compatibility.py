"""Files as the first release wrote them. The ledger and the lessons file are read in tests/capture/."""

import json

from lorehooks.base.settings import Settings, parse_settings
from tests.sandbox import PROJECT, SCHEMA

V1 = PROJECT / "tests/compatibility/v1"
WORDING = ("detail", "message")


def v1_repository(repo):
    repo.write("gateway.py", "class Gateway:\n    def retry(self):\n        pass\n")
    repo.write("docs/a.txt", "x\n")
    repo.write(".lore/learnings/learning.md", (V1 / "learning.md").read_bytes())
    repo.write(".lore/config.toml", (V1 / "config.toml").read_bytes())
    repo.commit()
    return repo


def test_the_learning_opens_whole(repo):
    shown = v1_repository(repo).json("show", "learning.md")
    assert {key: shown[key] for key in ("title", "author", "date", "touches", "body", "state")} == {
        "title": 'Café: retry with the "original" key',
        "author": "Example Author",
        "date": "2026-12-25",
        "touches": ["gateway.py#Gateway.retry", "docs/"],
        "body": "## Decided\nReuse it.\n\n## Tried and ruled out\nA fresh key.\n\n## Watch out\nKeys expire.",
        "state": "live",
    }


def test_the_settings_open_whole():
    expected = Settings(folders=(".lore/learnings", "docs/lore"), comment_on_stale="always", ping=True)
    assert parse_settings((V1 / "config.toml").read_bytes()) == (expected, [])


def test_a_report_keeps_every_key_and_value_that_it_had(repo):
    old = json.loads((V1 / "report.json").read_text())
    SCHEMA.validate(old)
    v1_repository(repo).remove("gateway.py")
    repo.git("mv", "docs", "manual")
    repo.write(".lore/learnings/broken.md", "x\n")
    assert as_it_was(repo.check(), old) == old


def as_it_was(new, old):
    """`new`, without the keys that have been added since, and with the old wording."""
    if isinstance(old, dict):
        return {key: value if key in WORDING and new[key] else as_it_was(new[key], value) for key, value in old.items()}
    return [as_it_was(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new

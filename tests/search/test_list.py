"""The live learnings, one a line."""

import pytest

from tests.sandbox import GATEWAY_WITHOUT_RETRY


@pytest.fixture
def shop(guarded):
    guarded.learn("l-bbbbbb02", "other.txt", title="Newer", author="Sample Writer", date="2026-04-01")
    guarded.learn("l-cccccc03", "other.txt", title="Held", status="held")
    guarded.write("gateway.py", GATEWAY_WITHOUT_RETRY)
    return guarded


def test_each_is_one_line_newest_first(shop):
    assert shop.lore("list").stdout.splitlines() == [
        "l-bbbbbb02  Newer (Sample Writer, 2026-04-01)",
        "l-aaaaaa01  Retry with the original key (Example Author, 2026-03-14)  "
        "may be stale: gateway.py#Gateway.retry is gone",
    ]


@pytest.mark.parametrize(
    ("args", "ids"),
    [
        (["--stale"], ["l-aaaaaa01"]),
        (["--author", "sample"], ["l-bbbbbb02"]),
        (["other.txt"], ["l-bbbbbb02"]),
        (["other.txt", "gateway.py"], ["l-bbbbbb02", "l-aaaaaa01"]),
        (["other.txt", "--stale"], []),
    ],
)
def test_filters(shop, args, ids):
    assert [each["id"] for each in shop.json("list", *args, code=0)["learnings"]] == ids


def test_a_mistyped_path_and_an_empty_list(shop):
    assert "did you mean other.txt" in shop.lore("list", "othr.txt", code=2).stderr
    assert shop.lore("list", "--author", "nobody").stdout == ""

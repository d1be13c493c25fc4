"""The search for a move, in a change that is too large to search whole."""

import sys

import pytest

from lorehooks.evidence.moves.budget import MOST_BYTES, MOST_DECLARATIONS
from tests.evidence.test_moves import CENTS, OTHER, WALK, renamed, verdict_after


def generated(seed, size):
    line = "function f{0}_{1}(a,b){{return [a+{1},b*{0},{{k:a[{1}]}}]}}\n"
    return "".join(line.format(seed, number) for number in range(size // 40))[:size].rpartition("\n")[0]


HUGE = {f"dist/{number}.js": generated(number, 600_000) for number in range(12)}
PADDING = "# " + "x" * 1_100_000 + "\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces `ulimit -v`")
def test_a_deletion_beside_huge_files_is_refused_in_bounded_memory(repo):
    verdict = verdict_after(repo, "a.py#to_cents", {"a.py": CENTS + WALK}, {"a.py": WALK, **HUGE})
    assert verdict["state"] == "gone"
    assert "cut short" in verdict["detail"]
    repo.run("sh", "-c", "ulimit -v 600000; lorehooks check", code=1)


@pytest.mark.parametrize(
    ("touch", "before", "after", "to"),
    [
        ("a.py#to_cents", CENTS, {"b.py": CENTS}, "b.py#to_cents"),
        ("a.py#to_cents", CENTS + WALK, {"a.py": WALK, "b.py": OTHER + CENTS}, "b.py#to_cents"),
        ("a.py#to_cents", CENTS + PADDING, {"a.py": renamed("minor") + PADDING}, "a.py#minor"),
        ("a.py", CENTS, {"b.py": CENTS.replace("2", "3")}, "b.py"),
        ("a.py", PADDING * 3, {"b.py": PADDING * 3}, "b.py"),
    ],
    ids=["with its file", "to a small file", "within a large file", "an edited file", "a huge file"],
)
def test_an_obvious_move_is_found_beside_huge_files(repo, touch, before, after, to):
    assert verdict_after(repo, touch, {"a.py": before}, after | HUGE)["to"] == to


def test_a_file_that_was_not_compared_says_so(repo):
    count = MOST_BYTES // len(PADDING) + 1
    added = {f"{number}.txt": f"{number}{PADDING}" for number in range(count)}
    verdict = verdict_after(repo, "a.txt", {"a.txt": "y" * len(PADDING)}, added)
    assert verdict["state"] == "gone"
    assert "cut short" in verdict["detail"]


def test_small_files_with_too_many_declarations_cut_the_search_short(repo):
    names = "".join(f"v{number}=1\n" for number in range(5000))
    added = {f"{number}.py": f"{names}# {number}\n" for number in range(MOST_DECLARATIONS // 5000 + 1)}
    assert "cut short" in verdict_after(repo, "a.py#to_cents", {"a.py": CENTS}, {"a.py": "", **added})["detail"]


def test_a_whole_search_does_not_say_so(repo):
    verdict = verdict_after(repo, "a.py#to_cents", {"a.py": CENTS}, {"a.py": OTHER, "data.csv": PADDING * 3})
    assert verdict["detail"] == "`to_cents` was deleted"

import pytest

from lorehooks.learnings.dates import normal_date


@pytest.mark.parametrize(
    "written", ["20260304", "2026.3.4", "2026/03/04", "4th March 2026", "Mar 4, 2026", "4-Mar-2026"]
)
def test_a_date_with_one_reading(written):
    assert normal_date(written) == "2026-03-04"


@pytest.mark.parametrize("written", ["March 2026", "2026", "Monday", "14/03/26", "2026-13-01", "soon", "9" * 400])
def test_nothing_is_made_up(written):
    assert normal_date(written) == written

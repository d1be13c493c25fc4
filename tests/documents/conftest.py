import pytest

from tests.sandbox import GATEWAY

MONEY = """\
def to_cents(amount, currency):
    digits = currency.digits or DEFAULT_DIGITS
    return round(amount * 10**digits, currency.rounding)
"""


@pytest.fixture
def project(repo):
    """Code, with no learning and no document yet."""
    repo.write("billing/gateway.py", GATEWAY)
    repo.write("billing/money.py", MONEY)
    repo.write("billing/jobs/export.py", "print('export every invoice at midnight')\n")
    repo.commit("Start")
    return repo


def documented(repo, text, file="AGENTS.md"):
    repo.write(file, text)
    repo.commit("Document")


def found(report):
    return [(each["file"], each["line"], each["mention"], each["state"], each["to"]) for each in report["mentions"]]


def written(report):
    return [each["mention"] for each in report["mentions"]]

import pytest

from tests.sandbox import GATEWAY


@pytest.fixture
def shop(repo):
    """One commit of code for prose to name."""
    repo.write("billing/gateway.py", GATEWAY)
    repo.write("billing/money.py", "def to_cents(amount):\n    return amount\n\ndef load_all():\n    pass\n")
    repo.write("billing/util.py", "")
    repo.write("web/util.py", "def load_all():\n    pass\n")
    repo.write("web/retry.ts", "export function withJitter() {}\n")
    repo.write("tests/test_money.py", "def to_cents():\n    pass\n")
    repo.write(".gitignore", "dist/\n")
    repo.commit("Start")
    return repo

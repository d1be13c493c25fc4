import pytest

from tests.integrations.ci.forge import Forge
from tests.integrations.ci.runner import Hub
from tests.sandbox import GATEWAY_WITHOUT_RETRY


@pytest.fixture
def forge(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Forge(tmp_path / "git") as server:
        yield server


@pytest.fixture
def hub(guarded, forge, tmp_path):
    return Hub(guarded, forge, tmp_path)


@pytest.fixture
def broken(hub):
    """The pull request deletes the method that the learning names."""
    hub.dev.write("gateway.py", GATEWAY_WITHOUT_RETRY)
    return hub

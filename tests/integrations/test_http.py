import pytest

from lorehooks.integrations.http import request
from tests.integrations.ci.forge import JOB_TOKEN, Forge


@pytest.mark.parametrize("scheme", ["http://", "http://user:p%40ss@", ""])
def test_the_environments_proxy_is_used_except_for_loopback(monkeypatch, scheme):
    with Forge() as proxy, Forge() as local:
        monkeypatch.setenv("http_proxy", scheme + proxy.url.removeprefix("http://"))
        monkeypatch.setenv("no_proxy", "other.invalid")
        request("GET", "http://api.invalid/user", JOB_TOKEN, None, 30)
        request("GET", f"{local.url}/user", JOB_TOKEN, None, 30)
    assert (proxy.requests, local.requests) == ([("GET", "http://api.invalid/user")], [("GET", "/user")])

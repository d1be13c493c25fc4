import pytest

from tests.documents.conftest import documented
from tests.integrations.ci.conftest import forge  # noqa: F401
from tests.integrations.ci.runner import Hub


@pytest.mark.parametrize(("mode", "code"), [("warn", 0), ("block", 1)])
def test_a_broken_mention_opens_a_comment_with_no_learning(project, forge, tmp_path, mode, code):  # noqa: F811
    project.write(".lore/config.toml", f'[docs]\nmode = "{mode}"\n')
    documented(project, "`billing/money.py`\n")
    hub = Hub(project, forge, tmp_path)
    hub.dev.remove("billing/money.py")
    hub.pull_request(code=code)
    assert "AGENTS.md?plain=1#L1): `billing/money.py` is gone" in forge.body
    hub.dev.write("AGENTS.md", "Nothing.\n")
    hub.pull_request(code=0)
    assert "Resolved" in forge.body


@pytest.mark.parametrize(
    ("mode", "fail_on", "code"), [("warn", "stale", 0), ("block", "broken", 0), ("block", "stale", 1)]
)
def test_an_old_mention_fails_only_in_block_mode(project, forge, tmp_path, mode, fail_on, code):  # noqa: F811
    project.write(".lore/config.toml", f'[docs]\nmode = "{mode}"\n')
    documented(project, "`billing/money.py`\n")
    project.remove("billing/money.py")
    project.commit("Drop money")
    tip = project.commit("Later")
    hub = Hub(project, forge, tmp_path)
    assert "Drop money" in hub.run("schedule", {}, tip, code=code, fail_on=fail_on).summary
    hub.dev.write(".lore/config.toml", '[docs]\nmode = "off"\n')
    hub.pull_request(code=code, fail_on=fail_on)

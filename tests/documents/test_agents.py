from tests.documents.conftest import documented
from tests.recalling import Agent


def test_an_agent_is_told_once_of_what_it_has_just_broken(project):
    documented(project, "`to_cents`\n\n`billing/jobs/export.py`\n")
    agent = Agent(project)
    assert agent.shell() + agent.tool("Edit", "billing/money.py") == ""
    project.edit("billing/money.py", "to_cents", "to_minor")
    told = agent.tool("Edit", "billing/money.py")
    assert "- AGENTS.md:1: `to_cents` is now billing/money.py#to_minor\n" in told
    assert "`lorehooks fix`" in told
    told = agent.shell("rm -r billing/jobs")
    assert "AGENTS.md:3" in told and "to_cents" not in told
    assert agent.shell() == ""

"""The `workflow_run` job that comments for a fork."""

import pytest

from tests.integrations.ci.forge import Fault

FORK = {"id": 2, "owner": {"login": "example-changer"}}


def opened(hub, head, number=7, repository=FORK):
    request = hub.payload(head, fork=True)["pull_request"]
    request["head"] |= {"label": "example-changer:fix/a&b", "repo": repository}
    hub.forge.pulls.append(request | {"number": number})


def follow_run(hub, head, code, event="pull_request"):
    run = {"event": event, "head_sha": head, "head_branch": "fix/a&b", "head_repository": FORK}
    run |= {"conclusion": "success", "pull_requests": [{"number": 99}]}
    return hub.run("workflow_run", {"workflow_run": run}, hub.origin.git("rev-parse", "main"), code=code)


def test_it_judges_the_forks_commits_itself_whatever_the_forks_job_said(broken):
    broken.dev.write(".lore/templates/comment.md.j2", "From the fork")
    broken.dev.write(".lore/config.toml", 'folders = ["elsewhere"]\n')
    head, _ = broken.push()
    opened(broken, head)
    for _ in range(2):
        job = follow_run(broken, head, code=1)
    assert "Blocked: `Gateway.retry` was deleted" in broken.forge.body and broken.forge.writes == ["POST"]
    assert job.workspace.git("rev-parse", "HEAD") == broken.first_base
    assert job.workspace.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("state", ["closed", "moved on", "another repository's"])
def test_a_run_that_is_no_open_requests_latest_leaves_the_comment_alone(broken, state):
    head, _ = broken.push()
    if state == "moved on":
        opened(broken, "1" * 40)
    elif state != "closed":
        opened(broken, head, repository={"id": 3})
    assert "closed or has newer commits" in follow_run(broken, head, code=0).log
    assert broken.forge.writes == []


def test_a_branch_with_two_requests_has_each_judged(broken):
    head, _ = broken.push()
    opened(broken, head, number=8)
    opened(broken, head)
    follow_run(broken, head, code=1)
    assert ("GET", "/repos/example/shop/issues/8/comments?per_page=100") in broken.forge.requests
    assert "Blocked" in broken.forge.body


def test_a_request_that_cannot_be_looked_up_is_no_pass(broken):
    broken.forge.faults = [Fault("GET", 403)]
    assert "pull-requests: write" in follow_run(broken, broken.push()[0], code=2).summary


def test_a_run_that_was_not_for_a_pull_request_is_no_pass(hub):
    assert "names no change" in follow_run(hub, hub.first_base, code=2, event="push").log

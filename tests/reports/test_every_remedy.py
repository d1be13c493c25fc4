"""Every remedy of every report runs, and clears what it was printed for."""

import json
import re
import shutil

import pytest

from tests.sandbox import GATEWAY, GATEWAY_WITHOUT_RETRY, Sandbox

ID = "adr 12"  # it needs quoting
COMMAND = re.compile(r"(?:^ *|run `|To update it: |: {5})((?:lorehooks (?:note|fix)|git add)\b[^`\n]*)", re.MULTILINE)
FILLINGS = {'"<path#symbol>"': "gateway.py#Gateway.send", "<advice>": "Send once", "<reason>": "No longer"}
SEND = "\n    def send(self, job):\n        return jobs.add(job)\n"


def deleted(repo):
    repo.write("gateway.py", GATEWAY_WITHOUT_RETRY + SEND)


def moved(repo):
    repo.edit("gateway.py", "def retry", "def again")


def copied_twice(repo):
    method = GATEWAY[GATEWAY.index("\n    def retry") :]
    repo.write("gateway.py", GATEWAY.replace("retry", "again") + method.replace("retry", "repeat") + SEND)


def moved_and_dropped(repo):
    repo.write("gateway.py", GATEWAY.replace("retry", "again") + SEND)
    repo.learn(ID, "never-there.txt", "other.txt")


def dangling(repo):
    repo.write("gateway.py", GATEWAY + SEND)
    repo.learn("l-bbbbbb02", "gateway.py#Gateway.sent")


def sarif_text(output):
    return "\n".join(result["message"]["text"] for result in json.loads(output)["runs"][0]["results"])


def quality_text(output):
    text = "\n".join(each["description"] for each in json.loads(output))
    return re.sub(r" (Or,? |Record |If )", "\n", text).replace(" lorehooks ", "\nlorehooks ")


def agent_text(repo):
    event = {"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "other.txt"}}
    return json.loads(repo.lore("agent-hook", stdin=json.dumps(event)).stdout)["hookSpecificOutput"][
        "additionalContext"
    ]


def checked(repo, *options):
    return repo.lore("check", *options, code=None).stdout


def commands_in(reports):
    found = {name: set(COMMAND.findall(text)) for name, text in reports.items()}
    assert all(found.values()), found
    return found


def assert_each_clears(repo, commands, *judge):
    for number, command in enumerate(sorted(commands)):
        copy = Sandbox(shutil.copytree(repo.root, repo.root.with_name(f"copy{number}")))
        for placeholder, filling in FILLINGS.items():
            command = command.replace(placeholder, filling)
        copy.run("sh", "-c", command, code=0)
        assert [v for v in copy.json(*judge)["verdicts"] if v["blocking"] and "never" not in v["touch"]] == [], command


@pytest.fixture
def project(repo):
    repo.write("gateway.py", GATEWAY)
    repo.learn(ID, "never-there.txt", "gateway.py#Gateway.retry", repo.write("other.txt", "other\n"))
    repo.commit()
    return repo


@pytest.mark.parametrize("change", [deleted, moved, copied_twice, moved_and_dropped, dangling])
def test_the_reports_of_a_refusal_agree(project, change):
    change(project)
    project.stage()
    found = commands_in(
        {
            "terminal": checked(project),
            "comment": checked(project, "--format", "markdown"),
            "annotations": checked(project, "--format", "github").replace("%0A", "\n"),
            "sarif": sarif_text(checked(project, "--format", "sarif")),
            "gitlab": quality_text(checked(project, "--format", "gitlab")),
        }
    )
    assert [name for name in found if found[name] != found["terminal"]] == [], found
    assert (change in (deleted, copied_twice)) == any(each.endswith("other.txt") for each in found["comment"])
    assert_each_clears(project, found["terminal"], "check")


@pytest.mark.parametrize("change", [deleted, moved])
def test_the_reports_of_a_stale_learning(project, change):
    project.learn(ID, "gateway.py#Gateway.retry", "other.txt")
    project.commit()
    change(project)
    project.commit()
    reports = {
        command: project.lore(*command.split()).stdout for command in ("status", "why .", "ask advice", "show adr")
    }
    reports["agent"] = agent_text(project)
    if change is deleted:
        reports |= {"fix": project.lore("fix").stdout, "check": checked(project, "--all")}
    assert_each_clears(project, set().union(*commands_in(reports).values()), "status", "--strict")


def test_a_warning_about_a_deleted_learning(project):
    project.git("rm", "-rq", ".lore")
    [command] = COMMAND.findall(checked(project))
    project.run("sh", "-c", command.replace("<reason>", "No longer"), code=0)
    assert project.check()["problems"] == []

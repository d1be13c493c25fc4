"""Where a format has gained a reader, a released learning guards what it did, and a key is judged as a key."""

import pytest

WORKFLOW = "jobs:\n  test:\n    steps:\n      - run: make test && pytest\n    timeout: 10\n"


@pytest.fixture
def project(repo):
    repo.write("ci.yml", WORKFLOW)
    repo.learn("l-aaaaaa01", "ci.yml#pytest", "ci.yml#jobs.test", "ci.yml#timeout")
    assert repo.states() == {}
    repo.commit()
    return repo


def test_a_word_that_is_no_key_still_guards(project):
    project.lore("status", "--strict")
    project.edit("ci.yml", "pytest", "tox")
    verdict = project.check()["verdicts"][0]
    assert (verdict["touch"], verdict["state"], verdict["rule"]) == ("ci.yml#pytest", "gone", "word")


def test_a_deleted_key_is_not_kept_alive_by_its_word_before_or_after_the_commit(project):
    project.write("ci.yml", "jobs:\n  lint:\n    timeout: 10\n    run: make test && pytest\n")

    def stale(*command):
        return "ci.yml#jobs.test" in [v["touch"] for v in project.json(*command)["verdicts"] if v["state"] == "stale"]

    assert stale("status")
    assert project.states()["ci.yml#jobs.test"] == "gone!"
    project.commit()
    assert stale("status") and stale("check", "--all")


def test_a_changed_key_shows_its_old_and_new_value(project):
    project.edit("ci.yml", "10", "25")
    project.stage()
    assert "`jobs.test.timeout` was `10`, and is now `25`" in project.lore("check").said


def test_a_file_that_does_not_parse_says_that_it_is_judged_by_the_word(repo):
    repo.write("chart.yaml", "{{- if .Values.on }}\nspec:\n  replicas: {{ .Values.n }}\n{{- end }}\n")
    assert "judged by the whole word" in repo.lore("note", "Advice", "--touches", "chart.yaml#spec.replicas").stderr
    repo.commit()
    repo.edit("chart.yaml", "replicas", "copies")
    repo.stage()
    assert "judged by the whole word" in repo.lore("check", code=1).said

"""Globs in the `folders` setting."""

import pytest


@pytest.fixture(params=["apps/*/learnings", "**/learnings", "apps/{web,api}/learnings/"])
def monorepo(repo, request):
    repo.write("apps/web/a.txt", "a\n")
    repo.write("apps/api/b.txt", "b\n")
    repo.learn("l-aaaaaa01", "apps/web/a.txt", folder="apps/web/learnings")
    repo.write(".lore/config.toml", f'folders = ["{request.param}"]\n')
    assert repo.json("status")["live"] == repo.check()["live"] == 1
    repo.commit()
    return repo


def test_a_matching_folder_guards(monorepo):
    monorepo.remove("apps/web/a.txt")
    assert monorepo.states() == monorepo.states() == {"apps/web/a.txt": "gone!"}
    monorepo.note("--replaces", "l-aaaaaa01", "--retire", "No longer")
    assert monorepo.check()["ok"]


def test_a_folder_that_newly_matches_is_read(monorepo):
    monorepo.learn("l-bbbbbb02", "apps/api/nothing.txt", folder="apps/api/learnings")
    assert monorepo.json("status")["live"] == 2
    assert monorepo.states() == {"apps/api/nothing.txt": "dangling!"}
    monorepo.commit()
    assert monorepo.states("--all") == {"apps/api/nothing.txt": "stale"}


def test_deleting_a_whole_app_with_its_learnings_is_refused(monorepo):
    monorepo.git("rm", "-rq", "apps/web")
    said = monorepo.lore("check", code=1).said
    monorepo.run_printed(said, "--retire", reason="The app is gone")
    assert monorepo.check()["ok"]


def test_only_dropping_the_glob_is_reported(monorepo):
    monorepo.write(".lore/config.toml", 'folders = ["apps/*/learn*"]\n')
    assert monorepo.check()["problems"] == []
    monorepo.write(".lore/config.toml", 'folders = ["libs/*/learnings"]\n')
    assert "apps/web/learnings/ will no longer be read" in monorepo.check()["problems"][0]["message"]


@pytest.mark.parametrize(("glob", "cause"), [("apps/{a,b/*", "unbalanced braces"), ("{a,b}" * 30, "alternatives")])
def test_a_bad_glob_is_a_problem_with_its_line(guarded, glob, cause):
    guarded.write(".lore/config.toml", f'\nfolders = ["{glob}"]\n')
    [problem] = guarded.check()["problems"]
    assert (problem["line"], problem["blocking"], cause in problem["message"]) == (2, True, True)

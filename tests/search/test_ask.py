from tests.recalling import MARK
from tests.sandbox import Sandbox
from tests.search.accuracy import build_shop, measure


def found(repo, *args):
    return [each["id"] for each in repo.json("ask", *args, code=0)["learnings"]]


def test_a_stale_learning_is_marked_by_ask_and_why(stale):
    for command in (("ask", "retrying"), ("why", "gateway.py")):
        assert MARK in stale.lore(*command).stdout
        data = stale.json(*command)
        assert (data["version"], data["shown"], data["stale"]) == (1, 1, 1)
        assert data["learnings"][0]["missing"] == ["gateway.py#Gateway.retry"]


def test_it_finds_stems_identifiers_paths_and_other_scripts(repo):
    repo.learn("l-000001", "src/backoff.ts#withJitter", title="Wait at random")
    repo.learn("l-000002", title="Crème", body="## Decided\nWe parsed `HTTPServer` and `to_cents`. 決済を再試行する")
    for commit in (False, True):
        if commit:
            repo.commit()
        assert found(repo, "jitter") == found(repo, "src/backoff.ts") == ["l-000001"]
    for query in ("withjitter", "WITH_JITTER", "sleeping"):
        assert found(repo, query) == ["l-000001"]
    for query in ("parsing", "server", "toCents", "creme", "再試行"):
        assert found(repo, query) == ["l-000002"]
    assert found(repo, "decided") == []


def test_replaced_retired_and_held_learnings_never_appear(guarded):
    assert found(guarded, "retry") == ["l-aaaaaa01"]
    guarded.learn("l-000002", title="Retry twice", replaces="l-aaaaaa01")
    guarded.learn("l-000003", title="Retry later", status="held")
    assert found(guarded, "retry") == ["l-000002"]
    guarded.note("--replaces", "l-000002", "--retire", "No retry is needed")
    assert found(guarded, "retry") == []


def test_search_syntax_is_only_text(guarded):
    assert found(guarded, 'title: "retry* AND (NOT', "NEAR/2") == ["l-aaaaaa01"]
    assert "no word to search for" in guarded.lore("ask", "?*", code=2).stderr
    assert "No learning matches" in guarded.lore("ask", "zebra").stdout


def test_the_limit_says_how_many_more_there_are(guarded):
    guarded.learn("l-000002", title="Other", body="A retry is mentioned")
    output = guarded.lore("ask", "retry", "--limit", "1").stdout
    assert output.startswith("Retry with the original key") and "1 more" in output


def test_branch_copies_are_labelled_and_never_judged(guarded):
    guarded.git("switch", "-qc", "feature")
    guarded.learn("l-000002", "only/there.py", title="Retry draft")
    guarded.learn("l-000003", "only/there.py", title="Retry final", replaces="l-000002")
    guarded.learn("l-000004", title="Retry successor", replaces="l-aaaaaa01")
    guarded.learn("l-000005", title="Retry squashed")
    guarded.commit()
    guarded.git("branch", "copy", "feature")
    guarded.git("switch", "-q", "main")
    guarded.learn("l-000006", title="Newer", replaces="l-000005")
    assert found(guarded, "retry") == ["l-aaaaaa01"]
    data = guarded.json("ask", "retry", "--branches")
    assert sorted((each["id"], each["branch"], each["missing"]) for each in data["learnings"]) == [
        ("l-000003", "copy", None),
        ("l-000004", "copy", None),
        ("l-aaaaaa01", None, []),
    ]
    assert "on the unmerged branch copy" in guarded.lore("ask", "final", "--branches").stdout


def test_an_old_branch_does_not_bring_back_a_deleted_learning(guarded):
    guarded.git("switch", "-qc", "old")
    guarded.commit()
    guarded.git("switch", "-q", "main")
    guarded.remove(".lore/learnings/l-aaaaaa01.md")
    guarded.commit()
    assert found(guarded, "retry", "--branches") == []


def test_branches_are_left_out_where_pygit2_cannot_read(tmp_path):
    repo = Sandbox.create(tmp_path / "sha256", "--object-format=sha256")
    repo.learn("l-000001", title="Retry")
    repo.commit()
    done = repo.lore("ask", "retry", "--branches")
    assert "l-000001" in done.stdout and "branches are left out" in done.stderr


def test_accuracy_does_not_fall(repo):
    build_shop(repo)
    faults = measure(repo.root, "held_out")
    assert len(faults["ask: not in the top 3"]) <= 10
    assert len(faults["hook: speaks on an unrelated prompt"]) <= 1

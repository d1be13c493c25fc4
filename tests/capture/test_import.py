import pytest

from lorehooks.capture.imports import survey
from lorehooks.git.repo import Repo
from lorehooks.workspace.audit import Workspace

GUIDE = """\
# Guide

## Money
- Never round before `to_cents`. Yen have no decimals.
- `web/retry.ts` - retry helpers
- Be kind.
- The nightly job is
  in `billing/export.py`.

## Retries
Always wait with `withJitter()`.

A fixed delay overloads the gateway.
"""
RECORD = """\
# 7. Retry with the original key

## Status
Accepted

## Context
Customers were billed twice.

## Decision
`Gateway.retry` reuses the key.

## Alternatives considered
### A fresh key
It bills twice.

## Consequences
Keys are kept for a day.
"""


def surveyed(repo, text, file="CLAUDE.md"):
    with Repo(str(repo.root)) as opened:
        return survey(Workspace(opened), {file: text})


def test_preview_then_write_then_nothing_more(shop):
    shop.write("CLAUDE.md", GUIDE)
    shop.write("AGENTS.md", GUIDE.replace("\n", "\r\n").encode("utf-16"))
    shop.commit()
    assert shop.lore("import", "CLAUDE.md").stdout == (
        "import:CLAUDE.md:4\n"
        "  Never round before `to_cents`. Yen have no decimals\n"
        "  touches billing/money.py#to_cents\n\n"
        "import:CLAUDE.md:11\n"
        "  Retries: Always wait with `withJitter()`\n"
        "  touches web/retry.ts#withJitter\n\n"
        "Named, but gone from the repository:\n"
        "  CLAUDE.md:8  billing/export.py\n\n"
        "Proposed 2 learnings. Save all with --write, or one by its label:\n"
        "    lorehooks note --from import:FILE:LINE\n"
        "Left out, with no advice about particular code: 1 passage. --all includes them.\n"
    )
    assert shop.git("status", "--porcelain") == ""
    written = shop.json("import", "../CLAUDE.md", "../AGENTS.md", "--write", cwd="web")["proposals"]
    assert len(written) == 2
    assert '+source: "CLAUDE.md#' in shop.git("diff", "--cached")
    assert shop.check(stage=False)["ok"]
    shop.note("--replaces", written[0]["id"], "--retire", "Not wanted")
    shop.commit()
    shop.write("CLAUDE.md", "A new first line.\n\n" + GUIDE.replace("overloads", "floods"))
    assert shop.json("import", "CLAUDE.md", "AGENTS.md", "--write")["proposals"] == []
    assert [each["touches"] for each in shop.json("import", ".", "--all")["proposals"]] == [["web/retry.ts"]]
    shop.write("web/retry.ts", "")
    assert shop.states() == {"web/retry.ts#withJitter": "gone!"}


@pytest.mark.parametrize(
    ("words", "touches"),
    [
        ("billing/money.py.", ["billing/money.py"]),
        ("(`money.py:12`)", ["billing/money.py"]),
        ("`billing\\money.py`", ["billing/money.py"]),
        ("[the helpers](./web/retry.ts#L1)", ["web/retry.ts"]),
        ("@billing/money.py", ["billing/money.py"]),
        ("`python billing/money.py --all`", ["billing/money.py"]),
        ("`billing/gateway.py::retry`", ["billing/gateway.py#Gateway.retry"]),
        ("`retry` in `gateway.py`", ["billing/gateway.py", "billing/gateway.py#Gateway.retry"]),
        ("`money.to_cents(amount)`", ["billing/money.py#to_cents"]),
        ("Gateway.retry or withJitter", ["billing/gateway.py#Gateway.retry", "web/retry.ts#withJitter"]),
        ("`billing/`", ["billing/"]),
        ("`util.py` or `load_all`, which are ambiguous", []),
        ("`retry`, the Gateway, billing, `go test ./...` or https://example.com/web/retry.ts", []),
    ],
)
def test_what_a_name_resolves_to(shop, words, touches):
    found = surveyed(shop, f"- Never change {words}\n")
    assert [touch for each in found.proposals for touch in each.draft.touches] == touches
    assert found.gone == []


def test_only_the_repository_s_own_paths_are_gone(shop):
    text = "`old/job.py` `web/old/` `old.py` `dist/a.js` `/api/users` `@scope/pkg` `web/*.ts` `web/foo.ts` Node.js"
    assert [each.path for each in surveyed(shop, text).gone] == ["old/job.py", "web/old/", "old.py"]


def test_a_name_that_many_files_assign_is_ambiguous(shop):
    for number in range(50):
        shop.write(f"many/m{number}.py", "__all__ = []\n" + "# the module __all__\n" * (number == 7))
    assert surveyed(shop, "Never shorten `__all__`.").proposals == []


def test_a_bullet_with_its_own_subject_does_not_borrow_one(shop):
    text = "Helpers such as `withJitter` are pure:\n- Never log in `to_cents`\n- Never sleep in them\n"
    touches = [each.draft.touches for each in surveyed(shop, text).proposals]
    assert touches == [("billing/money.py#to_cents",), ("web/retry.ts#withJitter",)]


def test_a_hyphenated_word_can_be_a_script_but_not_a_folder(shop):
    shop.write("bin/make-release", "#!/bin/sh\n")
    shop.write("web/react-hooks/index.ts", "")
    [proposal] = surveyed(shop, "Never run `make-release` with `react-hooks` off.").proposals
    assert proposal.draft.touches == ("bin/make-release",)


def test_a_nested_document_means_its_own_folder_first(shop):
    [proposal] = surveyed(shop, "Keep `util.py` small.", "web/AGENTS.md").proposals
    assert proposal.draft.touches == ("web/util.py",)


def test_a_heading_says_where_paths_start(shop):
    for path in ("cmd/main.go", "tools/cmd/main.go"):
        shop.write(path, "package main\n")
    text = "## Tools (`tools/`)\n### Rules\n- Never log in `cmd/`.\n## Rest\n- Never panic in `cmd/`.\n"
    first, second = (each.draft.touches for each in surveyed(shop, text).proposals)
    assert (first, second) == (("tools/cmd/",), ("cmd/",))


@pytest.mark.parametrize(
    ("file", "front_matter", "touches"),
    [
        (".cursor/rules/a.mdc", "description: A: b\nglobs: *.ts, billing/*.py", ("**/*.ts", "billing/*.py")),
        (".cursor/rules/a.mdc", 'globs: ["web/*.{ts,py}", "none/**"]', ("web/*.{ts,py}",)),
        ("web/.cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: false", ("web/**/*.ts",)),
        (".github/instructions/a.instructions.md", 'applyTo: "web/**,billing/**"', ("web/**", "billing/**")),
        (".claude/rules/a.md", 'paths:\n  - "web/**/*.ts" # all\n  - billing/**', ("web/**/*.ts", "billing/**")),
        (".github/instructions/a.instructions.md", "applyTo: '**'", None),
    ],
)
def test_a_rules_globs_become_touches(shop, file, front_matter, touches):
    shop.write(file, f"---\n{front_matter}\n---\n- Never swallow an error.\n")
    found = [tuple(each["touches"]) for each in shop.json("import", file, "--write")["proposals"]]
    assert found == ([touches] if touches else [])
    assert shop.check()["ok"]


def test_a_glob_in_prose_becomes_a_touch(shop):
    [proposal] = surveyed(shop, "- Never use floats in `billing/*.py`, `none/*.py`, `*.ts` or `a * b`.\n").proposals
    assert proposal.draft.touches == ("billing/*.py",)


def test_how_a_document_is_cut(shop):
    text = """\
---
paths: ["web/retry.ts"]
---
<!-- Never `web/retry.ts` -->
## Adding a currency
1. Extend `to_cents`
2. Restart

## `billing/gateway.py`
- Never edit it on a Friday.

```
- Never `web/util.py`
```

## Files
| File | Rule |
|---|---|
| `web/retry.ts` | Must not sleep |
"""
    assert [(each.line, each.draft.title, *each.draft.touches) for each in surveyed(shop, text).proposals] == [
        (6, "Adding a currency", "billing/money.py#to_cents", "web/retry.ts"),
        (10, "Never edit it on a Friday", "billing/gateway.py", "web/retry.ts"),
        (19, "`web/retry.ts` — Must not sleep", "web/retry.ts"),
    ]


def test_a_decision_record_is_one_learning_while_it_is_in_force(shop):
    [proposal] = surveyed(shop, RECORD, "docs/adr/0007.md").proposals
    assert proposal.draft.title == "Retry with the original key"
    assert proposal.draft.touches == ("billing/gateway.py#Gateway.retry",)
    assert proposal.draft.sections == {
        "Decided": "`Gateway.retry` reuses the key.",
        "Tried and ruled out": "### A fresh key\n\nIt bills twice.",
        "Watch out": "Keys are kept for a day.",
        "Context": "Customers were billed twice.",
    }
    assert surveyed(shop, RECORD.replace("Accepted", "Superseded by 9"), "docs/adr/0007.md").proposals == []


@pytest.mark.parametrize("bad", ["missing.md", "binary.md", "billing"])
def test_a_bad_file_saves_nothing(shop, bad):
    shop.write("CLAUDE.md", GUIDE)
    shop.write("binary.md", b"\x89PNG\0\0\0\0")
    assert bad in shop.lore("import", "CLAUDE.md", bad, "--write", code=2).stderr
    assert not (shop.root / ".lore").exists()


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\ntitle: Retry with the original key\n---",
        '---\nid: 7\ntitle: "ADR-007: Retry with the original key"\n---',
        "---\nid: 7\ntitle: >-\n  Retry with\n  the original key\n---",
        '+++\ntitle = "Retry with the original key"\n+++',
    ],
)
def test_a_title_in_front_matter_reads_as_the_first_heading(shop, front_matter):
    body = RECORD[RECORD.index("## Context") :]
    shop.write("adr.md", f"{front_matter}\n{body}")
    (proposal,) = shop.json("import", "adr.md")["proposals"]
    assert proposal["title"] == "Retry with the original key"
    assert "Customers were billed twice." in shop.note("--from", proposal["draft"])[1]


@pytest.mark.parametrize(
    "text",
    [
        "@../AGENTS.md\n",
        "# Rules\n\nFollow @../AGENTS.md.\n",
        "../AGENTS.md",
        '--8<-- "AGENTS.md"\n',
        '{%\n   include-markdown "../AGENTS.md"\n%}\n',
        "{{#include ../AGENTS.md}}\n",
        "```{include} ../AGENTS.md\n```\n",
        ".. include:: ../AGENTS.md\n",
    ],
)
def test_an_included_document_is_read_once(shop, text):
    shop.write("web/CLAUDE.md", text)
    shop.write("AGENTS.md", "@web/CLAUDE.md\n@docs/my\\ rules.md\n")
    shop.write("docs/my rules.md", "- Never round before `to_cents`\n")
    assert [each["draft"] for each in shop.json("import", "web/CLAUDE.md")["proposals"]] == [
        "import:docs/my rules.md:1"
    ]


def test_an_include_in_code_or_outside_the_repository_is_not_read(shop):
    for file in ("AGENTS.md", "../private.md", "dist/built.md"):
        shop.write(file, "- Never round before `to_cents`\n")
    shop.write("CLAUDE.md", "`a @AGENTS.md b`\n\n```\n@AGENTS.md\n```\n\n@../private.md @dist/built.md @someone\n")
    done = shop.lore("import", "CLAUDE.md")
    assert ("to_cents" in done.stdout, done.stderr.count("CLAUDE.md includes")) == (False, 2)

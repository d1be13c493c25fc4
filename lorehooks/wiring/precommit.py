"""Adding the hooks to `.pre-commit-config.yaml`. It is edited as text, so comments and layout stay."""

from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from lorehooks.atomic import write_atomically
from lorehooks.errors import LoreError
from lorehooks.git.repo import Repo
from lorehooks.templating import render
from lorehooks.text import decode
from lorehooks.wiring.source import Source

CONFIG_FILE = ".pre-commit-config.yaml"

_HOOKS = ("lorehooks-check", "lorehooks-push")
_HOOK_TYPES = ("pre-commit", "pre-merge-commit", "pre-push")
_TYPES_KEY = "default_install_hook_types"
# Setting it for them could switch off a hook that someone runs at another stage.
_OTHER_HOOKS = (
    "Your other hooks with no `stages` will now run on merges and pushes too; "
    "`default_stages: [pre-commit, manual]` keeps them from that."
)


def wire_pre_commit(repo: Repo, source: Source | None) -> list[str]:
    """Returns what to tell the user."""
    path = Path(repo.path(CONFIG_FILE))
    original, encoding = decode(path.read_bytes()) if path.exists() else ("", "utf-8")
    mark = "\ufeff" * original.startswith("\ufeff")
    text = old = original.removeprefix(mark).replace("\r\n", "\n")
    entry = ""
    try:
        config = yaml.safe_load(text) or {}
        present = {hook["id"] for each in config.get("repos") or [] for hook in each.get("hooks") or []}
        new_types = [each for each in _HOOK_TYPES if each not in (config.get(_TYPES_KEY) or [])]
        if missing := [hook for hook in _HOOKS if hook not in present]:
            entry = render("pre-commit-entry.yaml.j2", source=source, hooks=missing)
            text = _appended(text, "repos", [entry])
        text = _appended(text, _TYPES_KEY, new_types)
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        cause = " ".join(str(error).split()) if isinstance(error, yaml.YAMLError) else "its layout is not pre-commit's"
        remedy = "repair it (`pre-commit validate-config` helps), or add the hooks by hand as the README shows"
        raise LoreError(f"cannot edit {CONFIG_FILE}: {cause}", remedy) from error
    if text == old:
        return [f"{CONFIG_FILE} already has the hooks. In each clone, `pre-commit install` turns them on."]
    write_atomically(str(path), (mark + text.replace("\n", "\r\n" if "\r\n" in original else "\n")).encode(encoding))
    local = ["They run the `lorehooks` on PATH. With `--source URL@REF`, pre-commit installs it for everyone."]
    return [
        f"Added the hooks to {CONFIG_FILE}.",
        *(local if entry and not source else []),
        *([_OTHER_HOOKS] if present - set(_HOOKS) and new_types and "default_stages" not in config else []),
        f"Next: git add {CONFIG_FILE} && pre-commit install",
    ]


def _appended(text: str, key: str, items: list[str]) -> str:
    """The text with these YAML items at the end of a top-level list, checked to mean just that."""
    if not items:
        return text
    text += "\n" * bool(text and not text.endswith("\n"))
    root = yaml.compose(text)
    pair = next((pair for pair in (root.value if root else []) if pair[0].value == key), None)
    if pair is None:
        at = len(text) if key == "repos" or not root else _line_start(text, _first_key(root, text))
        edited = f"{text[:at]}{key}:{_listed(items)}\n{text[at:]}"
    elif not pair[1].value:
        end = pair[1].end_mark.index
        edited = f"{text[: pair[0].end_mark.index]}:{_listed(items)}{text[end:]}"
    elif pair[1].flow_style:
        at = pair[1].value[-1].end_mark.index
        edited = text[:at] + "".join(f", {_flow(item)}" for item in items) + text[at:]
    else:
        # By tokens: a node's end lies past any comments after it, and an alias's node is its anchor's.
        span = range(pair[1].start_mark.index, pair[1].end_mark.index)
        tokens = [t for t in yaml.scan(text) if t.start_mark.index in span and t.end_mark.index > t.start_mark.index]
        dash, first = next(each for each in pairwise(tokens) if isinstance(each[0], yaml.BlockEntryToken))
        column = dash.start_mark.column
        at = text.index("\n", tokens[-1].end_mark.index - 1)
        edited = text[:at] + _block(items, column, max(2, first.start_mark.column - column)) + text[at:]
    expected: dict[str, Any] = yaml.safe_load(text) or {}
    expected[key] = [*(expected.get(key) or []), *map(yaml.safe_load, items)]
    if yaml.safe_load(edited) != expected:
        raise ValueError(key)
    return edited


def _first_key(root: yaml.Node, text: str) -> int:
    """Where `repos:` is, as settings read best just above it."""
    return next((int(key.start_mark.index) for key, _ in root.value if key.value == "repos"), len(text))


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _listed(items: list[str]) -> str:
    return _block(items, 2, 2) if "\n" in items[0] else f" [{', '.join(items)}]"


def _block(items: list[str], column: int, gap: int) -> str:
    indent = "\n" + " " * (column + gap)
    return "".join("\n" + " " * column + "-".ljust(gap) + item.strip().replace("\n", indent) for item in items)


def _flow(item: str) -> str:
    if "\n" not in item:
        return item
    return yaml.safe_dump(yaml.safe_load(item), default_flow_style=True, sort_keys=False, width=10_000).strip()

"""Changing JSON text to hold a new value, with all that did not change left as it was typed."""

import json
import re
from typing import Any, NamedTuple

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """An item of an array or an object, as it is written."""

    before: str
    label: str  # an object's key, with its colon
    text: str
    after: str = ""

    @property
    def key(self) -> str:
        return str(_DECODER.raw_decode(self.label)[0])


class _Layout(NamedTuple):
    step: str
    newline: str

    def dumps(self, value: object, margin: str | None) -> str:
        """With no margin, on one line."""
        text = json.dumps(value, indent=None if margin is None else self.step, ensure_ascii=False)
        return text.replace("\n", self.newline + (margin or ""))


def json_edited(text: str, value: object, newline: str) -> str:
    step = re.search(r"\n([ \t]+)\S", text)
    layout = _Layout(step[1] if step else "  ", newline)
    if not text.strip():
        return layout.dumps(value, "") + newline
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    return text[:start] + _edited(text[start:end], value, "", layout) + text[end:]


def _edited(text: str, new: Any, margin: str | None, layout: _Layout) -> str:
    old = json.loads(text)
    if old == new:
        return text
    if not (old and new and type(old) is type(new) and isinstance(new, dict | list)):
        return layout.dumps(new, margin)
    members = _members(text)
    kept, added = _pair_keys(members, new) if isinstance(new, dict) else _pair_items(members, new)
    closing = members[-1].after
    written = []
    for member, value in kept:
        after = "" if member is members[-1] else member.after
        written.append(member.before + member.label + _edited(member.text, value, _margin(member), layout) + after)
    last = members[-1]
    written += [(last.before or " ") + label + layout.dumps(value, _margin(last)) for label, value in added]
    return text[0] + ",".join(written) + closing + text[-1]


# The members that stay, each with its new value; and the labels and values to add.
_Pairing = tuple[list[tuple[_Member, Any]], list[tuple[str, Any]]]


def _pair_keys(members: list[_Member], new: dict[str, Any]) -> _Pairing:
    # Of a key that is given twice, the last counts.
    effective = {member.key: member for member in members}
    kept = [
        (member, new[member.key] if effective[member.key] is member else json.loads(member.text))
        for member in members
        if member.key in new
    ]
    return kept, [(f"{json.dumps(key)}: ", value) for key, value in new.items() if key not in effective]


def _pair_items(members: list[_Member], new: list[Any]) -> _Pairing:
    kept: list[tuple[_Member, Any]] = []
    for position, member in enumerate(members):
        if len(kept) == len(new):
            break
        has_spare = len(members) - position > len(new) - len(kept)
        if not has_spare or json.loads(member.text) == new[len(kept)]:
            kept.append((member, new[len(kept)]))
    return kept, [("", value) for value in new[len(kept) :]]


def _members(text: str) -> list[_Member]:
    members = []
    at = 1
    while at < len(text):
        label = start = _past_space(text, at)
        if text[0] == "{":
            colon = _past_space(text, _DECODER.raw_decode(text, label)[1])
            start = _past_space(text, colon + 1)
        end = _DECODER.raw_decode(text, start)[1]
        comma = _past_space(text, end)
        members.append(_Member(text[at:label], text[label:start], text[start:end], text[end:comma]))
        at = comma + 1
    return members


def _past_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _margin(member: _Member) -> str | None:
    _, line_break, margin = member.before.rpartition("\n")
    return margin if line_break else None

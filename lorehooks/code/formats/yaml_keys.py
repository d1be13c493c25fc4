"""YAML, from PyYAML's events: they have positions, build no objects, and can be stopped at any depth."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from lorehooks.code.formats.keys import MOST_DEPTH, TOO_DEEP, Entry, KeyOutline, Value
from lorehooks.code.outline import Span, Unreadable

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_ANCHOR = re.compile(r"&\S+(?:\s+#.*)*\s*")
_BLOCK_HEADER = re.compile(r"[|>][-+\d]*")
_COMMENT = re.compile(r"(?<!\S)#.*")


class YamlOutline(KeyOutline):
    title = "YAML"

    def _documents(self) -> list[Value]:
        self._anchors: dict[str, Value] = {}
        self._scalars_end = 0
        self._events: Iterator[Any] = yaml.parse(self.text, _LOADER)
        try:
            starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
            documents = [self._node(next(self._events), 0)[0] for _ in starts]
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            raise Unreadable(f"line {mark.line + 1}" if mark else "it has a control character") from error
        self._find_comments(len(self.text))
        return documents

    def _node(self, event: Any, depth: int) -> tuple[Value, Span]:
        """The value that starts with this event, and where it is written."""
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._unreadable_at(start)
            return self._anchors[event.anchor], (start, end)
        if depth > MOST_DEPTH:
            raise Unreadable(TOO_DEEP)
        if anchor := _ANCHOR.match(self.text, start, end):
            start = anchor.end()
        is_scalar = isinstance(event, yaml.ScalarEvent)
        value = self._scalar(event, start) if is_scalar else self._collection(event, start, depth)
        value.digest  # noqa: B018 (worked out now, as a long chain of aliases is too deep to follow later)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value, value.spans[0]

    def _scalar(self, event: Any, start: int) -> Value:
        written = self.text[start : event.end_mark.index].rstrip()
        header = _BLOCK_HEADER.match(written)  # a comment may follow the `|` of a block
        self._find_comments(start + len(written.partition("\n")[0]) if header else start)
        self._scalars_end = event.end_mark.index
        return Value((start, start + len(written)), event.value.rstrip("\n"), event.tag or "")

    def _find_comments(self, end: int) -> None:
        """Between scalars, a `#` can start nothing else."""
        self._comments += (match.span() for match in _COMMENT.finditer(self.text, self._scalars_end, end))

    def _collection(self, opening: Any, start: int, depth: int) -> Value:
        children = []
        for event in self._events:
            if isinstance(event, (yaml.SequenceEndEvent, yaml.MappingEndEvent)):
                break
            children.append(self._node(event, depth + 1))
        closing: Any = event
        # A block ends with its last value, and not with the comments before the next key.
        end = closing.end_mark.index if opening.flow_style or not children else children[-1][1][1]
        if isinstance(opening, yaml.SequenceStartEvent):
            sequence = Value((start, end), tag=opening.tag or "list")
            sequence.items = [item for item, _ in children]
            return sequence
        if any(key.scalar is None for key, _ in children[::2]) and opening.flow_style:
            return Value((start, end), "".join(self.text[start:end].split()))  # a placeholder, as in `a: {{ b }}`
        mapping = Value((start, end), tag=opening.tag or "")
        for (key, at), (value, written) in zip(children[::2], children[1::2], strict=True):
            if key.scalar == "<<":
                self._merge(mapping, value)
            elif key.scalar is not None:
                mapping.entries[key.scalar] = Entry(at, value, written[1])
        return mapping

    def _merge(self, mapping: Value, merged: Value) -> None:
        for source in merged.items or [merged]:
            self._spend(len(source.entries) + 1)
            for key, entry in source.entries.items():
                mapping.entries.setdefault(key, entry)

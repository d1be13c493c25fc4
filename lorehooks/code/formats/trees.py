"""Syntax trees for the formats that a tree-sitter grammar reads."""

from collections.abc import Iterator

from tree_sitter import Node

from lorehooks.code.formats.base import FormatOutline
from lorehooks.code.outline import Span, character_spans
from lorehooks.code.parsers import errors_in, parser_for


class TreeOutline(FormatOutline):
    def _parse(self, package: str, before: str = "", after: str = "\n") -> Node:
        """The tree of the text, with some ASCII around it. Raises Unreadable."""
        self._shift, self._in_characters = len(before), character_spans(self.text)
        root = parser_for(package).parse(f"{before}{self.text}{after}".encode()).root_node
        if root.has_error:
            raise self._unreadable_at(min((self._span(node)[0] for node in errors_in(root)), default=0))
        self._root = root
        return root

    def _span(self, first: Node, last: Node | None = None) -> Span:
        start, end = self._in_characters(first.start_byte - self._shift, (last or first).end_byte - self._shift)
        return max(start, 0), min(end, len(self.text))

    def _written(self, node: Node) -> str:
        return self.text[slice(*self._span(node))]

    def comments(self) -> list[Span]:
        return self._comments if self.has_error else list(self._comment_nodes())

    def _comment_nodes(self) -> Iterator[Span]:
        pending = [self._root]
        while pending:
            node = pending.pop()
            if node.type == "comment":
                start = self._span(node)[0]
                yield start, start + len(self._written(node).rstrip())
            pending += reversed(node.named_children)

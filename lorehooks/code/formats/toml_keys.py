"""TOML. `tomllib` has no positions, so tree-sitter reads the structure."""

import tomllib

from tree_sitter import Node

from lorehooks.code.formats.keys import MOST_DEPTH, TOO_DEEP, Entry, KeyOutline, Value
from lorehooks.code.formats.trees import TreeOutline
from lorehooks.code.grammar import code_in
from lorehooks.code.outline import Span, Unreadable


class TomlOutline(TreeOutline, KeyOutline):
    title = "TOML"
    header = r"""(?:^|[{,.\[])[ \t]*["']?§["']?[ \t]*[=.\]]"""

    def _documents(self) -> list[Value]:
        document = Value((0, len(self.text)))
        for node in code_in(self._parse("tree_sitter_toml")):
            if node.type == "pair":
                self._add_pair(document, node, 0)
            else:
                self._add_table(document, node)
        return [document]

    def _add_table(self, document: Value, node: Node) -> None:
        header, *pairs = code_in(node)
        keys = _keys(header)
        span = self._span(node, code_in(pairs[-1])[-1]) if pairs else self._span(node, header.next_sibling)
        if node.type == "table_array_element":
            table = Value(span)
            self._table_at(document, keys, span, as_list=True).items.append(table)
        else:
            table = self._table_at(document, keys, span)
        for pair in pairs:
            self._add_pair(table, pair, len(keys))

    def _add_pair(self, table: Value, pair: Node, depth: int) -> None:
        written, node = code_in(pair)
        *owners, key = _keys(written)
        span = self._span(pair, node)
        entry = Entry(self._span(key), self._value(node, depth + len(owners) + 1), span[1])
        self._table_at(table, owners, span).entries[self._scalar(key)] = entry

    def _table_at(self, table: Value, keys: list[Node], span: Span, as_list: bool = False) -> Value:
        """The table under these keys, made if it is new. The span is added to it and to each table on the way."""
        for key in keys:
            name = self._scalar(key)
            if name in table.entries:
                table = table.entries[name].value
                table.spans.append(span)
            else:
                table.entries[name] = Entry(self._span(key), Value(span), span[1])
                table = table.entries[name].value
            if as_list and key == keys[-1]:
                table.tag = "array"
            elif table.items:  # under an array of tables, the latest is meant
                table = table.items[-1]
                table.spans.append(span)
        return table

    def _value(self, node: Node, depth: int) -> Value:
        if depth > MOST_DEPTH:
            raise Unreadable(TOO_DEEP)
        if node.type == "array":
            array = Value(self._span(node), tag="array")
            array.items = [self._value(child, depth + 1) for child in code_in(node)]
            return array
        if node.type == "inline_table":
            table = Value(self._span(node))
            for pair in code_in(node):
                self._add_pair(table, pair, depth)
            return table
        return Value(self._span(node), self._scalar(node), node.type)

    def _scalar(self, node: Node) -> str:
        written = self._written(node)
        if node.type not in ("string", "quoted_key"):
            return written
        try:
            return str(tomllib.loads(f"a = {written}")["a"])
        except tomllib.TOMLDecodeError as error:
            raise self._unreadable_at(self._span(node)[0]) from error


def _keys(node: Node) -> list[Node]:
    """The parts of `a.b.c`."""
    keys = []
    while node.type == "dotted_key":
        node, last = code_in(node)
        keys.append(last)
    if len(keys) > MOST_DEPTH:
        raise Unreadable(TOO_DEEP)
    return [node, *reversed(keys)]

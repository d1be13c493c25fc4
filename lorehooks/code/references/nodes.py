"""Getting about a syntax tree. A part that the code lacks is None, which most of these accept."""

from collections.abc import Iterator

from tree_sitter import Node

from lorehooks.code.grammar import code_in


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent:
        yield parent
        parent = parent.parent


def nearest(node: Node, *types: str) -> Node | None:
    return next((each for each in ancestors(node) if each.type in types), None)


def contains(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def field(node: Node | None, *names: str) -> Node | None:
    """The child in the first of these fields that the node has."""
    for name in names:
        if node and (child := node.child_by_field_name(name)):
            return child
    return None


def children(node: Node | None) -> list[Node]:
    return code_in(node) if node else []


def first_child(node: Node | None) -> Node | None:
    return next(iter(children(node)), None)


def type_of(node: Node | None) -> str:
    return node.type if node else ""


def spelling(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""

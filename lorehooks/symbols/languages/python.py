"""Python."""

from collections.abc import Iterator

from tree_sitter import Node

from lorehooks.symbols.grammar import Found, Language, Rule, Scope, found, text_of

_UNPACKING = ("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern")


def _definition(kind: str) -> Rule:
    def rule(node: Node, scope: Scope) -> Iterator[Found]:
        decorated = node.parent if node.parent and node.parent.type == "decorated_definition" else None
        if name := node.child_by_field_name("name"):
            yield found(name, kind, decorated)

    return rule


def _targets(node: Node | None) -> Iterator[Node]:
    if node and node.type in _UNPACKING:
        for child in node.named_children:
            yield from _targets(child)
    elif node:
        yield node


def _assignment(node: Node, scope: Scope) -> Iterator[Found]:
    # In `a = b = 1`, the second assignment is inside the first, but not a member of `a`.
    chained = node.parent is not None and node.parent.type == "assignment"
    within = scope.name[:-1] if chained and not scope.local else None
    for target in _targets(node.child_by_field_name("left")):
        if target.type == "identifier":
            in_class = scope.owner and scope.owner == (scope.name if within is None else within)
            yield found(target, "field" if in_class else "variable", within=within)
        elif target.type == "attribute" and scope.owner and scope.local:
            receiver, member = target.named_children[0], target.named_children[-1]
            if text_of(receiver) in ("self", "cls"):
                yield found(member, "field", within=scope.owner, weak=True)


def _type_alias(node: Node, scope: Scope) -> Iterator[Found]:
    name = node.child_by_field_name("left")
    while name and name.named_children:
        name = name.named_children[0]
    if name and name.type == "identifier":
        yield found(name, "type")


def _is_docstring(statement: Node) -> bool:
    return statement.named_child_count == 1 and statement.named_children[0].type in ("string", "concatenated_string")


PYTHON = Language(
    "tree_sitter_python",
    {
        "function_definition": _definition("function"),
        "class_definition": _definition("class"),
        "assignment": _assignment,
        "type_alias_statement": _type_alias,
    },
    layout=frozenset(("parenthesized_expression", "expression_list", "tuple", "pattern_list", "tuple_pattern")),
    remarks={"expression_statement": _is_docstring},
)

"""TypeScript and TSX: JavaScript's table, and the declarations of types."""

from collections.abc import Iterator

from tree_sitter import Node

from lorehooks.symbols.grammar import Found, Language, Scope, found, named, text_of
from lorehooks.symbols.languages.javascript import LAYOUT, RULES, key_of, member


def _namespace(node: Node, scope: Scope) -> Iterator[Found]:
    name = node.child_by_field_name("name")
    if name and name.type != "string":  # `declare module "x"` adds no qualifier
        yield Found(tuple(text_of(name).split(".")), name, "namespace")


def _enum_members(node: Node, scope: Scope) -> Iterator[Found]:
    for child in node.named_children:
        if child.type == "property_identifier":
            yield found(child, "enum member", child)
        elif key := key_of(child):
            yield Found(*key, "enum member", child)


def _parameter_property(node: Node, scope: Scope) -> Iterator[Found]:
    """`constructor(private x)` declares a field."""
    name = node.child_by_field_name("pattern")
    if name and any(child.type in ("accessibility_modifier", "readonly") for child in node.children):
        yield found(name, "field", within=scope.owner)


TYPESCRIPT = Language(
    "tree_sitter_typescript",
    RULES
    | {
        "function_signature": named("function"),
        "abstract_class_declaration": named("class"),
        "interface_declaration": named("interface"),
        "type_alias_declaration": named("type"),
        "enum_declaration": named("enum"),
        "enum_body": _enum_members,
        "internal_module": _namespace,
        "module": _namespace,
        "public_field_definition": member("field"),
        "property_signature": member("field"),
        "method_signature": member("method"),
        "abstract_method_signature": member("method"),
        "required_parameter": _parameter_property,
        "optional_parameter": _parameter_property,
    },
    entry="language_typescript",
    layout=LAYOUT | {"required_parameter", "parenthesized_type", "union_type"},
    prefixes=frozenset(("decorator",)),
    # A union that is wrapped over several lines gains a leading bar.
    remarks={"|": lambda bar: bar.prev_sibling is None},
)
TSX = TYPESCRIPT._replace(entry="language_tsx")

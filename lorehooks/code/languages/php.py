"""PHP."""

from collections.abc import Iterator

from tree_sitter import Node

from lorehooks.code.grammar import (
    SCOPE,
    Found,
    Language,
    Scope,
    child_of,
    closure,
    code_in,
    found,
    listed,
    named,
    package,
    text_of,
)


def _constants(node: Node, scope: Scope) -> Iterator[Found]:
    for element in node.children:
        if element.type == "const_element" and (name := child_of(element, "name")):
            yield found(name, "constant")


def _promoted_property(node: Node, scope: Scope) -> Iterator[Found]:
    if name := node.child_by_field_name("name"):
        yield found(child_of(name, "variable_name") or name, "field", within=scope.owner)


def _define(node: Node, scope: Scope) -> Iterator[Found]:
    function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
    if function and arguments and function.text in (b"define", b"\\define") and code_in(arguments):
        literal = child_of(code_in(arguments)[0], "string", "encapsed_string")
        if literal and literal.named_child_count == 1 and text_of(literal.named_children[0]).isidentifier():
            yield found(literal.named_children[0], "constant", within=())


def _global(node: Node, scope: Scope) -> Iterator[Found]:
    name = node.child_by_field_name("left")
    if name and name.type == "variable_name" and not scope.name:
        yield found(name, "variable")


PHP = Language(
    "tree_sitter_php",
    {
        "namespace_definition": package,
        "class_declaration": named("class"),
        "anonymous_class": lambda node, scope: [Found((), node, SCOPE)],
        "interface_declaration": named("interface"),
        "trait_declaration": named("trait"),
        "enum_declaration": named("enum"),
        "enum_case": named("enum member"),
        "function_definition": named("function"),
        "method_declaration": named("method"),
        "anonymous_function": closure,
        "arrow_function": closure,
        "const_declaration": _constants,
        "function_call_expression": _define,
        "property_declaration": listed("field", "property_element"),
        "property_promotion_parameter": _promoted_property,
        "assignment_expression": _global,
    },
    entry="language_php",
    layout=frozenset(("parenthesized_expression", "arguments")),
    synonyms={"encapsed_string": "string"},
    spellings={"variable_name": lambda node: [node.text or b""]},
)

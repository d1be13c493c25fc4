"""A Dockerfile's named stages, and its `ARG` and `ENV` variables."""

from tree_sitter import Node

from lorehooks.code.formats.trees import TreeOutline
from lorehooks.code.grammar import child_of, code_in


class DockerOutline(TreeOutline):
    title = "a Dockerfile"
    header = r"(?i:\b(?:AS|ARG|ENV))[ \t]+§|(?<!\S)§="
    comment = r"(?m)^[ \t]*#.*"

    def _read(self) -> None:
        stages: list[list[Node]] = [[]]
        for instruction in code_in(self._parse("tree_sitter_containerfile")):
            if instruction.type == "from_instruction":
                stages.append([])
            if instruction.type != "comment":
                stages[-1].append(instruction)
        for instructions in filter(None, stages):
            self._read_stage(instructions)

    def _read_stage(self, instructions: list[Node]) -> None:
        alias = child_of(instructions[0], "image_alias")
        stage = (self._written(alias),) if alias else ()
        if alias:
            self._declare(stage, "stage", self._span(alias), self._span(instructions[0], instructions[-1]))
        for instruction in instructions:
            for pair in (child for child in instruction.children if child.type in ("arg_pair", "env_pair")):
                name, *rest = code_in(pair)
                value = self._span(rest[0], rest[-1]) if rest else None
                self._declare((*stage, self._written(name)), "variable", self._span(name), self._span(pair), value)

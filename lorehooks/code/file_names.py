"""Telling code from other files by name alone."""

import os

_CODE_ENDINGS = """astro bash bat c cc cjs clj cljs cmake cpp cs css cts cu cxx dart elm erb erl ex exs f90 fish fs
    go gradle graphql groovy h hh hpp hs html ipynb java jl js jsx kt kts less lua m mjs mk ml mm mts nim nix php pl
    pm proto ps1 py pyi pyx r rb rs scala scss sh sol sql sv svelte swift tf ts tsx v vb vue zig zsh"""
_BUILD_FILES = ("makefile", "dockerfile", "justfile", "rakefile", "jenkinsfile", "cmakelists.txt")


def has_code_name(path: str) -> bool:
    name = os.path.basename(path).lower()
    return name in _BUILD_FILES or os.path.splitext(name)[1][1:] in _CODE_ENDINGS.split()

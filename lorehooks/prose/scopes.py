"""The globs that say which files a rule applies to: Cursor's `globs`, Copilot's `applyTo` and Claude Code's `paths`."""

import re

from lorehooks.prose.blocks import split_front_matter

# Read by line, as Cursor writes `globs: *.ts, *.tsx`, which is not YAML.
_FIELD = re.compile(r"(?m)^(globs|applyTo|paths)[ \t]*:(.*(?:\n(?:[ \t\]-].*)?$)*)")
_COMMENT = re.compile(r"(?m)(?:^|\s)#.*")
_ITEM = re.compile(r"(?:\{[^{}\n]*\}|[^,\n])+")


def scopes(text: str) -> list[str]:
    """Not those that match every file, nor exceptions."""
    found = []
    for key, value in _FIELD.findall(split_front_matter(text)[0].removesuffix("---")):
        value = _COMMENT.sub("", value).strip()
        if value.startswith("[") and value.endswith("]"):
            value = value[1:-1]
        for item in _ITEM.findall(value):
            glob = item.strip().removeprefix("- ").strip(" \t\"'").removeprefix("./")
            if glob.strip("*/.|>-") and not glob.startswith("!"):
                found.append(f"**/{glob}" if key == "globs" and "/" not in glob else glob)
    return list(dict.fromkeys(found))

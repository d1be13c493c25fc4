"""The command reference, made from `--help`. Run it as a module to rewrite docs/commands.md."""

import click

from lorehooks.cli import cli
from tests.sandbox import PROJECT

PAGE = PROJECT / "docs/commands.md"

_INTRODUCTION = """\
# Commands

<!-- Made from --help by `make reference`. -->

`python -m lorehooks` is the same as `lorehooks`. Errors go to stderr, with exit status 2. Colour is used on a terminal
only, and not when `NO_COLOR` is set. For completion, add one line to your shell's start-up file:

```sh
eval "$(_LOREHOOKS_COMPLETE=bash_source lorehooks)"   # bash
eval "$(_LOREHOOKS_COMPLETE=zsh_source lorehooks)"    # zsh
_LOREHOOKS_COMPLETE=fish_source lorehooks | source    # fish
```
"""


def helps(command=cli, parent=None):
    """Each command's full name and help."""
    context = click.Context(command, parent, command.name, terminal_width=100, **command.context_settings)
    yield context.command_path, command.get_help(context)
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from helps(command.get_command(context, name), context)


def page():
    return _INTRODUCTION + "".join(f"\n## `{name}`\n\n```text\n{text}\n```\n" for name, text in helps())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

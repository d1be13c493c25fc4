"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def format_option(*others: str) -> Callable[[F], F]:
    choice = click.Choice(["text", "json", *others])
    return click.option("--format", "output", type=choice, default="text", help="How to print the result.")

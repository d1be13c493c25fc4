"""Text as the words that are indexed and sought. SQLite stems them."""

import re

from lorehooks.base.text import composed

_WORD = re.compile(r"\w+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")

STOP_WORDS = frozenset(
    """a about after again all also am an and any anything are aren as at be because been before being both but by
    can cannot could d did didn do does doesn doing don each else for from had has have having he her here him his how
    i if in into is isn it its just let ll m may me might more most much must my no nor not now of off ok okay on once
    one only onto or other our ours out over own please re really s same shall she should shouldn so some something
    still such t than thank thanks that the their them then there these they this those through to too under until up
    us ve very was wasn we were what when where whether which while who whom whose why will with without would yes
    you your""".split()  # noqa: SIM905
)
# What any request to a coding agent may say, whatever it is about.
EVERYDAY_WORDS = frozenset(
    """add added adding ahead always bug call change changed changes changing check class code continue create done
    error errors explain file files find first fix fixed function get gets give go going good great help implement
    instead issue keep know last like line lines look looks make makes method need needs never new next problem put
    remove right run running say see set show sure take tell test tests thing things think time try two update use
    used using want way work working works write wrong""".split()  # noqa: SIM905
)


def words_of(text: str) -> list[str]:
    """In lower case. An identifier gives its parts and itself: `withJitter` is with, jitter and withjitter."""
    return [part for word in _WORD.findall(composed(text)) for part in _parts(word)]


def identifiers_in(text: str) -> set[str]:
    """The words that are spelled as code, such as `withJitter` and `to_cents`, as `words_of` gives them whole."""
    split = (_parts(word) for word in _WORD.findall(text) if word.isascii() and word.isidentifier())
    return {parts[-1] for parts in split if sum(part.isalpha() for part in parts[:-1]) > 1}


def _parts(word: str) -> list[str]:
    if word.isalpha() and word.isascii() and word[1:].islower():
        return [word.lower()]
    if word.isascii():
        parts = [part.lower() for part in _PART.findall(word)]
    elif any("\u3040" <= c <= "\u9fff" or "\uac00" <= c <= "\ud7a3" or "\u0e00" <= c <= "\u0eff" for c in word):
        # These scripts put no spaces between words, so pairs of characters stand in for them.
        runs = re.findall(r"[a-zA-Z\d_]+|[^a-zA-Z\d_]+", word)
        return [part for run in runs for part in (_parts(run) if run.isascii() else _pairs(run))]
    else:
        parts = [part.lower() for part in word.split("_") if part]
    return [*parts, "".join(parts)] if len(parts) > 1 else parts


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(max(1, len(run) - 1))]

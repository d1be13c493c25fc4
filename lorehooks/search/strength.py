"""Whether a match is strong enough to show unasked. BM25 ranks well, but its scores have no fixed scale."""

import re

from lorehooks.search.index import SearchIndex
from lorehooks.search.words import STOP_WORDS, identifiers_in, words_of

# What any request to a coding agent may say, whatever it is about.
_EVERYDAY_WORDS = frozenset(
    """add added adding ahead always bug call change changed changes changing check class code continue create done
    error errors explain file files find first fix fixed function get gets give go going good great help implement
    instead issue keep know last like line lines look looks make makes method need needs never new next problem put
    remove right run running say see set show sure take tell test tests thing things think time try two update use
    used using want way work working works write wrong""".split()  # noqa: SIM905
)
_FILE_NAME = re.compile(r"(?<![\w-])[\w-]+\.[a-z]{1,5}\b")
_MOST_WORDS = 60
_CANDIDATES = 10


def strong_numbers(index: SearchIndex, prompt: str) -> list[int]:
    """Best first: those whose code the prompt names, or that share several rare words with it."""
    words = [w for w in dict.fromkeys(words_of(prompt)) if w not in STOP_WORDS and w not in _EVERYDAY_WORDS]
    words = [word for word in words if len(word) > 1][:_MOST_WORDS]
    ranked = index.ranked(words)
    if not ranked:
        return []
    rare = max(3, index.size // 10)
    names = [*identifiers_in(prompt), *(" ".join(words_of(name)) for name in _FILE_NAME.findall(prompt))]
    naming = (index.having(name, "title code") for name in sorted(names)[:_MOST_WORDS])
    named = {number for numbers in naming if len(numbers) <= rare for number in numbers}
    # Two forms of one word start alike and are found in the same places, and count once.
    places = {(word[:4], frozenset(index.having(word))): word for word in words}
    evidence = [
        (found, index.having(word, "title code")) for (_, found), word in places.items() if 0 < len(found) <= rare
    ]

    def is_strong(number: int) -> bool:
        shared = sum(number in numbers for numbers, _ in evidence)
        prominent = sum(number in numbers for _, numbers in evidence)
        return shared >= 2 and shared + prominent >= 3 + len(words) // 8

    worded = {n for n, score in ranked[:_CANDIDATES] if score >= ranked[0][1] / 2 and is_strong(n)}
    return [n for n, _ in ranked if n in named] + [n for n, _ in ranked if n in worded - named]

"""Whether a match is strong enough to show unasked. BM25 ranks well, but its scores have no fixed scale."""

import math
import re

from lorehooks.search.index import SearchIndex
from lorehooks.search.words import EVERYDAY_WORDS, STOP_WORDS, identifiers_in, words_of

_FILE_NAME = re.compile(r"(?<![\w-])[\w-]+\.[a-z]{1,5}\b")
_MOST_WORDS = 60
_CANDIDATES = 10
# With fewer learnings than this, being in most of them does not make a word common.
_LEAST_SIZE = 30


def strong_numbers(index: SearchIndex, prompt: str) -> list[int]:
    """Best first: those whose code the prompt names, or that share several rare words with it."""
    words = [w for w in dict.fromkeys(words_of(prompt)) if w not in STOP_WORDS and w not in EVERYDAY_WORDS]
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
    size = max(index.size, _LEAST_SIZE)
    # A word counts 1 if one learning has it, and 0 if all do. A longer prompt meets more words by chance.
    rarity = {(word, found): 1 - math.log(len(found), size) for (_, found), word in places.items() if found}
    enough = max(1.6, min(0.3 * len(words), 2 + 0.1 * len(words)))

    def is_strong(number: int) -> bool:
        shared = {word: weight for (word, found), weight in rarity.items() if number in found}
        if sum(shared.values()) < enough:
            return False
        return len(shared) > 2 or any(number in index.having(word, "title code") for word in shared)

    worded = {n for n, score in ranked[:_CANDIDATES] if score >= ranked[0][1] / 2 and is_strong(n)}
    return [n for n, _ in ranked if n in named] + [n for n, _ in ranked if n in worded - named]

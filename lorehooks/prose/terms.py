"""The words of a learning that could be code: backticked spans, numbers and code-like words. Everyday words are not."""

import re

from lorehooks.base.text import composed

_MOST = 200
# Examples, addresses, dates, references and the numbers of a list say nothing of the code.
_NO_CLAIM = re.compile(
    r"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|\]\([^)\s]*\)|(?<!\S)https?://\S+|(?<!\S)#\d+|^ *\d+[.)] |(?<!\S)\d{4}-\d\d-\d\d"
)
_SPAN = re.compile(r"(`+)([^`\n]{1,200}?)\1")
_WORD = re.compile(r"[-/@\w][-/@.:\w]*(?:\(\))?")
_CODE_LIKE = re.compile(
    r"""[^\W_]_\w | [a-z\d][A-Z] | \w\(\)  # to_cents, toCents, round()
    | ^--[a-z] | ^/\w+/ | ^v?\d+(?:\.\d+)*$  # --force, /api/users, 3.11
    | \w\w(?:\.|::)[A-Za-z_]\w | \w:\d  # os.environ, postgres:15""",
    re.VERBOSE,
)


def terms(text: str) -> list[str]:
    """In order, and once each."""
    text = _NO_CLAIM.sub(" ", composed(text))
    spans = [span.strip() for _, span in _SPAN.findall(text)]
    words = (word.rstrip(".:-") for word in _WORD.findall(_SPAN.sub(" ", text)))
    found = [*spans, *(word for word in words if not (word.isalpha() and word.islower()) and _CODE_LIKE.search(word))]
    return list(dict.fromkeys(term.removesuffix("()") for term in found if re.search(r"\w", term)))[:_MOST]

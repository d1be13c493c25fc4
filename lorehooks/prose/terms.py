"""The words of a learning that could be code: backticked spans, numbers and code-like words. Everyday words are not."""

import re

from lorehooks.base.text import composed

_MOST = 200
# Examples, addresses, dates, references and the numbers of a list say nothing of the code.
# Each pattern starts with a literal, so that the search skips to it.
_NO_CLAIMS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)\n *(```|~~~).*?(?:\n *\1|\Z)",
        r"\n *\d+[.)] ",
        r"\]\([^)\s]*\)",
        r"http(?<!\Shttp)s?://\S+",
        r"#(?<!\S#)\d+",
    )
]
_DATE = re.compile(r"^\d{4}-\d\d-\d\d")
_SPAN = re.compile(r"(``*)([^`\n]{1,200}?)\1")
_WORD = re.compile(r"[-/@\w][-/@.:\w]*(?:\(\))?")
_CODE_LIKE = re.compile(
    r"""[^\W_]_\w | [a-z\d][A-Z] | \w\(\)  # to_cents, toCents, round()
    | ^--[a-z] | ^/\w+/ | ^v?\d+(?:\.\d+)*$  # --force, /api/users, 3.11
    | \w\w(?:\.|::)[A-Za-z_]\w | \w:\d  # os.environ, postgres:15""",
    re.VERBOSE,
)


def terms(text: str) -> list[str]:
    """In order, and once each."""
    text = "\n" + composed(text)
    for pattern in _NO_CLAIMS:
        text = pattern.sub(" ", text)
    spans = [span.strip() for _, span in _SPAN.findall(text)]
    unusual = [_DATE.sub("", each) for each in _SPAN.sub(" ", text).split() if not (each.isalpha() and each.islower())]
    words = (word.rstrip(".:-") for word in _WORD.findall(" ".join(unusual)))
    found = [*spans, *filter(_CODE_LIKE.search, words)]
    return list(dict.fromkeys(term.removesuffix("()") for term in found if re.search(r"\w", term)))[:_MOST]

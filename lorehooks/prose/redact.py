"""Taking secrets out of text before it is shown or stored."""

import re
from collections.abc import Iterator

REDACTED = "[REDACTED]"

# Repeats are bounded, or start only at the edge of a word, so that long output costs linear time.
_WORD = r"""(?:\\.|[^\s"'`\\;&|<>])"""
_VALUE = rf"""(?:\\?"(?P<double>(?:\\[^"]|(?<!\\)\\"(?![\s,}}])|[^"\\])*+)|'(?P<single>[^']*)|(?P<bare>{_WORD}+))"""
# A name such as TOKEN_FILE or --password-stdin says something about a secret, and is none itself.
_ABOUT = r"(?:file|path|dir|stdin|name|url|type|length|limit|count|ttl|env|helper)(?![a-z])"
_NAME = (
    r"[\w.-]{0,80}?(?:"
    r"(?:pas+wo?r?d|passphrase|secrets?|token|credentials?|(?:api|access|private|secret|auth|license|master)[_-]?key)"
    rf"(?:[_-](?!{_ABOUT})[a-z\d]{{1,20}}){{0,4}}"
    r"|(?<![a-z])(?:pass|pw|pat|auth|dsn|salt|jwt)|(?<=[_-])(?:key|pwd|cookie|bearer)"
    r")\d{0,3}"
)
_SAME_COMMAND = r"\b[^\n;|&]{0,300}?\s"

_PLACES = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----(?P<bare>[\s\S]*?)(?:-----END|\Z)",
        # URLs
        r"""://[^\s/:"']{0,200}:(?!\d+[/?])(?P<bare>[^\s"'@]{1,300}(?:@[^\s"'@/]{1,100})*)@""",
        r"https?://(?P<bare>[\w.%~+-]{16,})(?::[\w-]*)?@",
        r"""[?&](?:key|sig|code|[\w-]{0,20}signature)=(?P<bare>[^\s"'`&#]+)""",
        r"(?:hooks\.slack\.com/\w+|discord(?:app)?\.com/api/webhooks)/(?P<bare>[\w/-]+)",
        # Headers
        rf"""\bauthorization\\?["']?\s?[:=]\s?\\?["']?(?:(?:bearer|basic|token|[a-z]{{3,9}}) +)?(?P<bare>{_WORD}+)""",
        r"\bbearer (?=[a-z]*[\d_.=-]\w)(?P<bare>[\w.~+/=-]{8,})",
        r"""\bcookie: ?(?P<bare>[\w.-]+=[^\n"']+)""",
        # Assignments. After a colon, a plain word that more words follow is a sentence.
        rf"(?<![\w.-]){_NAME}(?:=| = )(?!=){_VALUE}",
        rf"""(?<![\w.-]){_NAME}\\?["']?:(?![:/]) ?(?![a-z]+,? [a-z(`]){_VALUE}""",
        rf"\b(?:set|setx|config|setenv) (?:\S{{0,100}}[:/])?{_NAME} +(?!-){_VALUE}",
        rf"\b(?:identified by|password) (?=['\"]){_VALUE}",
        # Flags
        rf"(?<![\w-])--?(?!no-){_NAME}[ \t]+(?!-){_VALUE}",
        r"""(?<!\S)(?:-u|--user|--proxy-user)[ =]?["']?[^\s:"']{0,100}:(?!\d+\s|//)(?P<bare>[^\s"']+)""",
        rf"\b(?:mysql\w*|mariadb[\w-]*|7z){_SAME_COMMAND}(?-i:-p){_VALUE}",
        rf"\b(?:sshpass|login|mongo\w*|twine){_SAME_COMMAND}(?-i:-p) ?{_VALUE}",
        rf"\bsqlcmd{_SAME_COMMAND}(?-i:-P) ?{_VALUE}",
        rf"\bredis-cli{_SAME_COMMAND}-a {_VALUE}",
        rf"\bcurl{_SAME_COMMAND}-b {_VALUE}",
        rf"\bsecret set{_SAME_COMMAND}(?:-b|--body)[ =]{_VALUE}",
        rf"\b(?:echo|printf) (?:-n )?{_VALUE}[\"']? ?\|[^\n|]{{0,200}}(?:--password-stdin|--with-token|sudo -S)",
    )
)
_TOKEN = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt|cbt)-[\w.-]{16,}"
    r"|sk-(?:ant-[\w-]{16,}|proj-[\w-]{16,}|(?:[a-z0-9]{2,8}-){0,2}[A-Za-z0-9_]{20}[\w-]*)"
    r"|[sr]k_(?:live|test)_\w{12,}|whsec_\w{16,}|xox[a-z]-[\w-]{10,}|xapp-\d[\w-]{10,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}"
    r"|(?:npm|hf|gsk|r8|dop_v1|shpat|lin_api|sbp)_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|dckr_pat_[\w-]{20,}"
    r"|hvs\.[\w-]{20,}|SG\.[\w-]{16,}\.[\w-]{16,}|AGE-SECRET-KEY-\w{20,}"
    r"|(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
    r")"
)
_NO_SECRET = re.compile(
    r"|\$\{?[A-Z_a-z]+\}?|\$\{?[A-Z_][A-Z\d_]*\}?|\$\(.*|\$\{\{.*|\d|true|false|null|none|bearer|basic|\[REDACTED\].?"
)
_SHORTEST_ECHO = 4  # a shorter secret would be found inside ordinary words


def redact(text: str) -> str:
    """The text without the secrets in its assignments, URLs, headers and flags, nor tokens of known shapes."""
    parts, done = [], 0
    for start, end in sorted(_spans(text)):
        if start >= done:
            parts += [text[done:start], REDACTED]
        done = max(done, end)
    return "".join(parts) + text[done:]


def redact_together(*texts: str) -> list[str]:
    """Related texts, where a secret that is recognised in one is taken out of all.

    An error may echo a password bare, and a mistyped flag does not say that its value is one.
    """
    secrets = {text[start:end] for text in texts for start, end in _spans(text) if end - start >= _SHORTEST_ECHO}
    redacted = [redact(text) for text in texts]
    for secret in sorted(secrets, key=len, reverse=True):
        # A word such as `postgres` may be the password and the program too, so only a whole word goes.
        echo = rf"(?<![A-Za-z\[]){re.escape(secret)}(?![A-Za-z])" if secret.isalpha() else re.escape(secret)
        redacted = [re.sub(echo, REDACTED, text) for text in redacted]
    return redacted


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for token in _TOKEN.finditer(text):
        yield token.span()
    for place in _PLACES:
        for match in place.finditer(text):
            if match.lastgroup and not _NO_SECRET.fullmatch(match[match.lastgroup]):
                yield match.span(match.lastgroup)

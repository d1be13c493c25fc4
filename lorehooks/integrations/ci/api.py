"""A small JSON client that keeps its token on one host, and gives up in bounded time."""

import json
import re
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from email.message import Message
from http.client import HTTPException
from typing import Any
from urllib.parse import urljoin, urlsplit

from lorehooks import __version__

ATTEMPTS = 3
_TIMEOUT_SECONDS = 15.0
_PATIENCE_SECONDS = 120.0  # for all of a run's requests and waits together
_MOST_REDIRECTS = 3
_MOST_PAGES = 200
_NEXT_PAGE = re.compile(r'<([^>]+)>\s*;\s*rel="next"')


class ApiError(Exception):
    """`status` is 0 where no answer came. `wait` is set for a rate limit."""

    def __init__(self, message: str, status: int = 0, wait: float | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.wait = wait

    @property
    def is_denied(self) -> bool:
        return self.status in (401, 403, 404) and self.wait is None


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would take the token along to any host."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


class Api:
    def __init__(self, root: str, token: str, timeout: float = _TIMEOUT_SECONDS) -> None:
        self._root = root.rstrip("/")
        self._token = token
        self._timeout = timeout
        self._deadline: float | None = None
        self._opener = urllib.request.build_opener(_NoRedirects)

    def call(self, method: str, path: str, data: object = None) -> Any:
        """A POST is repeated only after a rate limit, as after any other failure it may have been carried out."""
        return self._retried(method, path if "://" in path else self._root + path, data)[0]

    def pages(self, path: str) -> Iterator[Any]:
        url = self._root + path
        for _ in range(_MOST_PAGES):
            items, headers = self._retried("GET", url, None)
            if not isinstance(items, list):
                raise ApiError("the answer is not a list")
            yield from items
            if not (link := _NEXT_PAGE.search(headers.get("Link", ""))):
                return
            url = urljoin(url, link[1])
        raise ApiError(f"the list is over {_MOST_PAGES} pages long")

    def pause(self, attempt: int, error: ApiError) -> None:
        """Wait before the next attempt, or raise the error if there is to be none."""
        seconds = 2.0**attempt / 2 if error.wait is None else error.wait
        if attempt + 1 >= ATTEMPTS or seconds >= self._time_left():
            raise error
        time.sleep(seconds)

    def _time_left(self) -> float:
        self._deadline = self._deadline or time.monotonic() + _PATIENCE_SECONDS
        return self._deadline - time.monotonic()

    def _retried(self, method: str, url: str, data: object) -> tuple[Any, Message]:
        attempt = 0
        while True:
            try:
                return self._followed(method, url, data)
            except ApiError as error:
                is_passing = error.status == 0 or error.status >= 500
                if error.wait is None and (method == "POST" or not is_passing):
                    raise
                self.pause(attempt, error)
                attempt += 1

    def _followed(self, method: str, url: str, data: object) -> tuple[Any, Message]:
        for _ in range(_MOST_REDIRECTS):
            status, headers, content = self._exchange(method, url, data)
            if status not in (301, 302, 307, 308):
                break
            url = urljoin(url, headers.get("Location", ""))
        try:
            answer = json.loads(content or "null")
        except ValueError:
            answer = None
        if status >= 300:
            said = str(answer.get("message", "")) if isinstance(answer, dict) else ""
            said = said.replace(self._token, "***")[:200]
            raise ApiError(f"HTTP {status} {said}".strip(), status, _wait_asked(status, headers, said))
        return answer, headers

    def _exchange(self, method: str, url: str, data: object) -> tuple[int, Message, bytes]:
        if _origin(url) != _origin(self._root) or _origin(url)[0] not in ("http", "https"):
            raise ApiError("the answer points to another host, where the token is not sent", 421)
        if not re.fullmatch(r"[!-~]+", self._token):
            raise ApiError("the token has a character that no token has", 401)
        if self._time_left() <= 0:
            raise ApiError(f"it took over {_PATIENCE_SECONDS:.0f} seconds")
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Accept": "application/json",
            "Content-Type": "application/json",
            "User-Agent": f"lorehooks/{__version__}",
        }
        body = None if data is None else json.dumps(data).encode()
        try:
            try:
                reply = self._opener.open(
                    urllib.request.Request(url, body, headers, method=method), None, self._timeout
                )
            except urllib.error.HTTPError as error:
                reply = error
            with reply:
                return reply.status, reply.headers, reply.read()
        except (OSError, HTTPException, ValueError) as error:
            raise ApiError(f"no answer: {getattr(error, 'reason', error)}".replace(self._token, "***")) from None


def _origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.lower()


def _wait_asked(status: int, headers: Message, message: str) -> float | None:
    """The seconds that a rate limit asks for. GitHub also answers 403 for one."""
    if status not in (403, 429):
        return None
    if (after := headers.get("Retry-After", "")).isdecimal():
        return float(after)
    if headers.get("X-RateLimit-Remaining") == "0" and (reset := headers.get("X-RateLimit-Reset", "")).isdecimal():
        return max(0.0, int(reset) - time.time()) + 1
    return 60.0 if status == 429 or "rate limit" in message.lower() else None

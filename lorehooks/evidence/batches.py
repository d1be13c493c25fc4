"""Working through many touches: file by file, so that each is parsed once, and on every core if there are enough."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import TypeVar

from lorehooks.base.model import Learning, Touch
from lorehooks.base.progress import with_progress
from lorehooks.base.workers import spread
from lorehooks.git.snapshot import Snapshot

Claim = tuple[Learning, Touch]
Item = TypeVar("Item")
Answer = TypeVar("Answer")

_BATCH = 25


def answered(
    claims: Iterable[Claim], snapshot: Snapshot, answer_all: Callable[[Sequence[Claim]], list[Answer]]
) -> Iterator[tuple[Claim, Answer]]:
    """Each claim with its answer, in the order of their paths. `answer_all` is given a batch, perhaps in a worker."""
    ordered = sorted(claims, key=_path)
    by_path = [list(group) for _, group in groupby(ordered, _path)]
    batches = [list(chain.from_iterable(groups)) for groups in in_batches(by_path)]
    snapshot.finish_expected()
    answers = chain.from_iterable(spread(answer_all, batches))
    return with_progress(zip(ordered, answers, strict=True), "Checking touches", len(ordered))


def in_batches(items: list[Item]) -> list[list[Item]]:
    return [items[start : start + _BATCH] for start in range(0, len(items), _BATCH)]


def _path(claim: Claim) -> str:
    return claim[1].path

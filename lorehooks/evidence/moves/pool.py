"""The declarations that a change adds, or those that it removes, indexed for comparison."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from lorehooks.base.model import Name
from lorehooks.base.progress import with_progress
from lorehooks.base.text import composed, plain_text
from lorehooks.base.workers import NotInWorker, is_worker
from lorehooks.code.outline import Body, Outline
from lorehooks.evidence.moves.budget import MOST_DECLARATIONS, MOST_LARGE_BYTES, MOST_TOKENS, file_sizes, within_budget
from lorehooks.evidence.moves.likeness import SketchIndex, likeness, most_likeness, sketch
from lorehooks.evidence.probe import Prober

Place = tuple[str, Name]

_MOST_OF_A_KIND = 12
FEWEST_FILES_PREVIEWED = 20
_MOST_PREVIEWS = 20  # past this many, one index of everything costs less


class _Index:
    """Declarations by what makes them worth comparing, as many as the budget allows."""

    def __init__(self, bodies: Iterable[tuple[Place, Body]]) -> None:
        self._exact: dict[int | str | Name, list[Place]] = {}  # by fingerprint, by last name and by whole name
        self._sketches: SketchIndex[Place] = SketchIndex()
        self.stopped_in: str | None = None  # the file where the budget ran out
        tokens = 0
        for count, (place, body) in enumerate(bodies):
            tokens += len(body.tokens)
            if count >= MOST_DECLARATIONS or tokens > MOST_TOKENS:
                self.stopped_in = place[0]
                break
            for key in (body.fingerprint, place[1][-1], place[1]):
                self._exact.setdefault(key, []).append(place)
            self._sketches.add(place, sketch(body.tokens))

    def like(self, name: Name, body: Body) -> list[Place]:
        copies, namesakes = self._exact.get(body.fingerprint, []), self._exact.get(name[-1], [])
        if len(namesakes) > _MOST_OF_A_KIND:
            namesakes = self._exact.get(name, [])
        return copies[:_MOST_OF_A_KIND] + namesakes[:_MOST_OF_A_KIND] + self._sketches.near(sketch(body.tokens))


class Pool:
    """The declarations of `paths` that one snapshot has and the other lacks."""

    def __init__(self, here: Prober, there: Prober, paths: list[str]) -> None:
        self._here = here
        self._there = there
        self._paths = paths
        self._names: dict[str, dict[Name, None]] = {}
        self._index: _Index | None = None  # of all that is searched, once it is needed
        self._previews: dict[tuple[str, int, float], bool] = {}
        self._index_of = lru_cache(1)(lambda path: _Index(self._bodies([path])))

    def outline(self, path: str) -> Outline:
        outline = self._here.outline(path)
        assert outline
        return outline

    def body(self, place: Place) -> Body:
        return self.outline(place[0]).body(place[1])

    def kind(self, place: Place) -> str:
        return self.outline(place[0]).kind(place[1])

    def names_in(self, path: str) -> dict[Name, None]:
        if path not in self._names:
            outline, other = self._here.outline(path), self._there.outline(path)
            names = outline.declarations if outline else {}
            self._names[path] = {n: None for n in names if not (outline and other and _has(other, n, outline))}
        return self._names[path]

    def has(self, place: Place) -> bool:
        """As `in`, for a single question about a file: its other names are neither compared nor kept."""
        outline, other = self._here.outline(place[0]), self._there.outline(place[0])
        if not outline or place[1] not in outline.declarations:
            return False
        return not (other and _has(other, place[1], outline))

    def __contains__(self, place: Place) -> bool:
        return place[1] in self.names_in(place[0])

    def like(self, name: Name, body: Body, home: str | None = None, least: float = 0) -> Iterable[Place]:
        """The few declarations worth comparing with this one. Its `home` is searched whatever else is left out.

        Those with another last name, and a likeness under `least`, need not be among them.
        """
        if is_worker():
            raise NotInWorker
        if not self._index and not self._lacks(name[-1], body, least):
            self._build_index()
        places = self._index.like(name, body) if self._index else []
        if home and home in self._left_out:
            places += self._index_of(home).like(name, body)
        return dict.fromkeys(places)

    def is_cut_short(self, home: str | None) -> bool:
        """Whether `like` has left any declarations out."""
        if is_worker():
            raise NotInWorker
        if len(self._left_out) == 1 and home in self._left_out:
            return self._index_of(home).stopped_in is not None
        return bool(self._left_out)

    def _lacks(self, last_name: str, body: Body, least: float) -> bool:
        """Whether nothing here has this name or so alike a body. Most files' text shows that, with no parse."""
        key = last_name, body.fingerprint, least
        if key not in self._previews:
            if not least or len(self._to_search) < FEWEST_FILES_PREVIEWED or len(self._previews) >= _MOST_PREVIEWS:
                return False
            words = re.findall(r"\w+", last_name.casefold())
            suspects = (
                path
                for path, text in self._texts.items()
                if all(word in text for word in words) or most_likeness(body.tokens, text) >= least
            )
            self._previews[key] = not any(
                name[-1] == last_name or other.is_same_as(body) or likeness(body.tokens, other.tokens) >= least
                for (_, name), other in self._bodies(suspects)
            )
        return self._previews[key]

    @cached_property
    def _texts(self) -> dict[str, str]:
        """Without case, which some readers drop from names."""
        read = self._here.snapshot.read_as_stored
        return {path: composed(plain_text(read(path) or b"")).casefold() for path in self._to_search}

    @cached_property
    def _to_search(self) -> list[str]:
        here, there = (file_sizes(prober.snapshot, self._paths) for prober in (self._here, self._there))
        # Both versions of a file are parsed, to tell which declarations only one has.
        return within_budget({path: max(size, there.get(path, 0)) for path, size in here.items()}, MOST_LARGE_BYTES)

    @cached_property
    def _left_out(self) -> set[str]:
        return set(self._paths).difference(self._to_search)

    def _build_index(self) -> None:
        self._index = _Index(self._bodies(with_progress(self._to_search, "Following moved code", len(self._to_search))))
        if last := self._index.stopped_in:
            self._left_out.update(self._to_search[self._to_search.index(last) :])

    def _bodies(self, paths: Iterable[str]) -> Iterator[tuple[Place, Body]]:
        return (((path, name), self.body((path, name))) for path in paths for name in self.names_in(path))


def _has(other: Outline, name: Name, outline: Outline) -> bool:
    """Whether the other version of a file has this declaration too, or a syntax error may be hiding it."""
    if name in other.declarations and (outline.is_weak(name) or not other.is_weak(name)):
        return True
    return outline.is_hidden_in(other, name)

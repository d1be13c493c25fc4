"""The declarations that a change adds, or those that it removes, indexed for comparison."""

from collections.abc import Iterable
from functools import cached_property

from lorehooks.model import Name
from lorehooks.moves.likeness import SketchIndex, sketch
from lorehooks.probe import Prober
from lorehooks.progress import with_progress
from lorehooks.symbols.fingerprint import Body
from lorehooks.symbols.outline import Outline

Place = tuple[str, Name]

_MOST_OF_A_KIND = 12


class Pool:
    """The declarations of `paths` that one snapshot has and the other lacks."""

    def __init__(self, here: Prober, there: Prober, paths: list[str]) -> None:
        self._here = here
        self._there = there
        self._paths = paths
        self._names: dict[str, dict[Name, None]] = {}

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

    def __contains__(self, place: Place) -> bool:
        return place[1] in self.names_in(place[0])

    @cached_property
    def _index(self) -> tuple[dict[int | str, list[Place]], SketchIndex[Place]]:
        exact: dict[int | str, list[Place]] = {}  # by fingerprint, and by last name
        sketches: SketchIndex[Place] = SketchIndex()
        for path in with_progress(self._paths, "Following moved code", len(self._paths)):
            for name in self.names_in(path):
                place = (path, name)
                body = self.body(place)
                exact.setdefault(body.fingerprint, []).append(place)
                exact.setdefault(name[-1], []).append(place)
                sketches.add(place, sketch(body.tokens))
        return exact, sketches

    def like(self, name: Name, body: Body) -> Iterable[Place]:
        """The few declarations worth comparing with this one."""
        exact, sketches = self._index
        copies, namesakes = exact.get(body.fingerprint, []), exact.get(name[-1], [])
        if len(namesakes) > _MOST_OF_A_KIND:
            namesakes = self._by_name.get(name, [])
        return dict.fromkeys(
            copies[:_MOST_OF_A_KIND] + namesakes[:_MOST_OF_A_KIND] + sketches.near(sketch(body.tokens))
        )

    @cached_property
    def _by_name(self) -> dict[Name, list[Place]]:
        places: dict[Name, list[Place]] = {}
        for path in self._paths:
            for name in self.names_in(path):
                places.setdefault(name, []).append((path, name))
        return places


def _has(other: Outline, name: Name, outline: Outline) -> bool:
    """Whether the other version of a file has this declaration too, or a syntax error may be hiding it."""
    if name in other.declarations:
        return outline.main(name)[0].weak or not other.main(name)[0].weak
    return bool(other.errors - outline.errors and other.word_site(name[-1]))

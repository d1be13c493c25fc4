"""What the names in a text resolve to: touches for those with one place, and the paths that have none."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from lorehooks.base.text import composed
from lorehooks.base.touches import can_spell, leaves_repository, spell
from lorehooks.code.file_names import has_code_name
from lorehooks.evidence.name_search import Declarations, Place
from lorehooks.evidence.probe import Prober
from lorehooks.git.snapshot import FILE, FOLDER, ancestors
from lorehooks.git.staging import is_ignored
from lorehooks.prose.mentions import Mention

_STAND_IN = re.compile(r"(?i)(?:^|[/_.-])(?:foo|bar|xxx+|my|your|name|path/to|n{3,}|y{4})(?:$|[/_.-])|\.\.\.|\$|\[")


class Named(NamedTuple):
    touches: tuple[str, ...]
    gone: tuple[str, ...]


class Resolver:
    def __init__(self, prober: Prober, expected: Iterable[Mention]) -> None:
        """`expected` has every mention that will be asked about, so that the code is read once."""
        self._prober = prober
        self._declarations = Declarations(prober, (each.symbol for each in expected if each.distinctive))

    def resolve(self, mentions: list[Mention], folder: str = "") -> Named:
        """Paths are tried from `folder`, then from the root, then as the end of exactly one path."""
        places: list[Place] = []
        gone, spelled_as_paths = [], set()
        for mention in (each for each in mentions if each.path):
            options = self._options(mention, folder)
            if mention.form != "link" and not {"/", "."}.intersection(mention.path):
                options = [path for path in options if path and self._kind(path) == FILE]  # a script, not a package
            if options:
                spelled_as_paths.add(mention.path)
            if len(options) == 1:
                inside = self._declarations.within(options[0], mention.symbol) if mention.symbol else []
                places.append(inside[0] if len(inside) == 1 else (options[0], ()))
            elif not options and self._is_gone(mention, folder):
                gone.append(mention.path)
        files = [path for path in dict.fromkeys(path for path, _ in places) if self._kind(path) == FILE]
        for mention in (each for each in mentions if not each.path and ".".join(each.symbol) not in spelled_as_paths):
            near = self._declared_in(files, mention)
            if len(near) == 1:
                places += near
            elif not near and mention.distinctive and (place := self._declarations.only(mention.symbol)):
                places.append(place)
        touches = (spell(*p) + "/" * (self._kind(p[0]) == FOLDER) for p in places if can_spell(*p))
        return Named(tuple(dict.fromkeys(touches)), tuple(dict.fromkeys(gone)))

    def within(self, paths: Iterable[str], mentions: Iterable[Mention]) -> list[str]:
        """The touches for those names that exactly one declaration of these files has."""
        files = list(dict.fromkeys(self._prober.locate(path).path for path in paths))
        found = (self._declared_in(files, mention) for mention in mentions)
        return [spell(*places[0]) for places in found if len(places) == 1 and can_spell(*places[0])]

    def _declared_in(self, files: list[str], mention: Mention) -> list[Place]:
        return [place for path in files for place in self._declarations.within(path, mention.symbol)]

    def _kind(self, path: str) -> object:
        entry = self._prober.snapshot.entry(path)
        return entry and entry.kind

    def _exact(self, mention: Mention, folder: str) -> list[str]:
        path = mention.path
        if path.startswith("/"):
            root = self._prober.snapshot.repo.root + "/"
            # Other than in a link, `/api/users` is a URL's path or a slash command.
            return [posixpath.normpath(path.removeprefix(root).lstrip("/"))] * (
                mention.form == "link" or path.startswith(root)
            )
        # An agent's instructions include a file as `@path`.
        spellings = (posixpath.join(base, each) for each in (path, path.removeprefix("@")) for base in (folder, ""))
        return [each for each in map(posixpath.normpath, spellings) if each != "." and not leaves_repository(each)]

    def _options(self, mention: Mention, folder: str) -> list[str]:
        for path in self._exact(mention, folder):
            presence = self._prober.locate(path)
            if presence.status != "missing":
                return [presence.path] if presence.status == "holds" and path != "." else ["", ""]
        ending = "/" + posixpath.normpath(mention.path)
        # In prose, "read/write" and "Node.js" are words.
        if mention.form == "link" or (mention.form == "prose" and not has_code_name(ending)):
            return []
        alike = self._by_name.get(posixpath.basename(ending), [])
        found = [path for path in alike if composed(path).endswith(ending) and self._kind(path)]
        return [path for path in found if path.startswith(folder + "/")] or found

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for path in sorted({each for file in self._prober.snapshot.paths() for each in (file, *ancestors(file))}):
            names.setdefault(composed(posixpath.basename(path)), []).append(path)
        return names

    def _is_gone(self, mention: Mention, folder: str) -> bool:
        """Whether it is surely meant as a path of this repository, and not an example, a package or a build product."""
        exact = self._exact(mention, folder)
        if not exact or _STAND_IN.search(mention.path) or mention.path.startswith(("@", ".git/")):
            return False
        first, slash, _ = mention.path.removeprefix("./").partition("/")
        is_file = has_code_name(mention.path) or mention.path.endswith(".md")
        if slash and mention.form != "link":
            starts_here = any(self._kind(posixpath.join(base, first)) == FOLDER for base in (folder, ""))
            has_shape = mention.form == "code" or "." in posixpath.basename(mention.path) or mention.path[-1] == "/"
            is_path = (starts_here and has_shape) or (is_file and "." not in first)
        else:
            is_path = mention.form == "link" or (mention.form == "code" and is_file and first[0] != ".")
        repo = self._prober.snapshot.repo
        return is_path and not any(is_ignored(repo, path + end) for path in {*exact} for end in ("", "/"))

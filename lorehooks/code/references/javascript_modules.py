"""Which file a JavaScript or TypeScript import names: by a relative path, a `tsconfig` path or a workspace package."""

import json
import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from lorehooks.base.text import plain_text
from lorehooks.code.references.project import Project
from lorehooks.code.references.values import Module
from lorehooks.git.snapshot import ancestors

_ENDINGS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts")
_ENDING = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILT = re.compile(r"^(?:\./)?(?:dist|build|lib|out)/(?:(?:types|esm|cjs|es)/)?")
# What a tsconfig may have and JSON may not. Strings are matched first, to be kept.
_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_LAST_COMMA = re.compile(r'("(?:\\.|[^"\\])*")|,(?=\s*[\]}])')
_LONGEST_EXTENDS = 10


class _Paths(NamedTuple):
    """A tsconfig's `baseUrl` and `paths`, from the repository's root."""

    base: str | None = None
    patterns: dict[str, Any] | None = None
    folder: str = ""  # of the file that has the patterns


class JavaScriptModules:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._json = cache(self._read_json)
        self._paths = cache(self._paths_for)
        self._options = cache(self._read_options)

    def find(self, importer: str, specifier: str) -> Module | None:
        found = next(filter(None, map(self._file, self._stems(posixpath.dirname(importer), specifier))), None)
        return Module(found) if found else None

    def _stems(self, folder: str, specifier: str) -> Iterator[str]:
        if specifier.partition("/")[0] in (".", ".."):
            stem = _joined(folder, specifier)
            yield posixpath.join(stem, "index") if specifier.endswith(("/", ".")) else stem
            yield from self._entry_points(stem, ".")
            return
        base, patterns, home = self._paths(folder)
        for target in _matched(patterns, specifier):
            yield _joined(home if base is None else base, target)
        if base is not None:
            yield _joined(base, specifier)
        if specifier.startswith("#") and (manifest := self._nearest(folder, "package.json")):
            targets = _matched(self._json(manifest).get("imports"), specifier)
            yield from (_joined(posixpath.dirname(manifest), target) for target in targets)
        if package := self._in_workspace(specifier):
            yield from self._entry_points(*package)

    def _file(self, stem: str) -> str | None:
        bare = _ENDING.sub("", stem)  # TypeScript imports `a.ts` as `a.js`
        exact = [stem] if bare != stem else []
        index = posixpath.join(stem, "index")
        return self._project.first_file(exact + [each + ending for each in (bare, index) for ending in _ENDINGS])

    def _in_workspace(self, specifier: str) -> tuple[str, str] | None:
        """The folder of the package that this names, and the rest as `exports` would write it."""
        parts = specifier.split("/")
        size = 2 if specifier.startswith("@") else 1
        folders = self._packages.get("/".join(parts[:size]), [])
        return (folders[0], "/".join([".", *parts[size:]])) if len(folders) == 1 else None

    def _entry_points(self, folder: str, subpath: str) -> Iterator[str]:
        manifest = self._json(posixpath.join(folder, "package.json"))
        exports = manifest.get("exports")
        has_subpaths = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
        targets = _matched(exports if has_subpaths else {".": exports}, subpath)
        if subpath == ".":
            targets += _strings([manifest.get(key) for key in ("source", "types", "module", "main")])
        # What is published is seldom committed, so its source is tried in its place.
        sources = [_BUILT.sub("src/", target) for target in targets]
        for target in (*sources, *targets, f"src/{subpath}", subpath) if manifest else ():
            yield _joined(folder, target)

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in self._project.named("package.json"):
            if "node_modules/" not in path and isinstance(name := self._json(path).get("name"), str):
                folders.setdefault(name, []).append(posixpath.dirname(path))
        return folders

    def _nearest(self, folder: str, *names: str) -> str | None:
        places = (posixpath.join(each, name) for each in (folder, *ancestors(folder), "") for name in names)
        return next((path for path in places if path in self._project.files), None)

    def _paths_for(self, folder: str) -> _Paths:
        config = self._nearest(folder, "tsconfig.json", "jsconfig.json")
        if not config:
            return _Paths()
        # A tsconfig may only refer to those beside it that have the options, such as `tsconfig.app.json`.
        home = posixpath.dirname(config)
        referred = [_joined(home, path) for path in _strings(self._json(config).get("references"))]
        options = [self._options(path) for path in (config, *referred) if posixpath.dirname(path) == home]
        return next((each for each in options if each.patterns), options[0])

    def _read_options(self, config: str, depth: int = 0) -> _Paths:
        folder, settings, paths = posixpath.dirname(config), self._json(config), _Paths()
        for written in _strings(settings.get("extends")) if depth < _LONGEST_EXTENDS else ():
            stem = _joined(*(self._in_workspace(written) or (folder, written)))
            if parent := self._project.first_file([stem, f"{stem}.json", f"{stem}/tsconfig.json"]):
                inherited = self._options(parent, depth + 1)
                base = paths.base if inherited.base is None else inherited.base
                paths = (inherited if inherited.patterns else paths)._replace(base=base)
        options = settings.get("compilerOptions")
        if isinstance(options, dict) and isinstance(options.get("baseUrl"), str):
            paths = paths._replace(base=_joined(folder, options["baseUrl"]))
        if isinstance(options, dict) and isinstance(options.get("paths"), dict):
            paths = paths._replace(patterns=options["paths"], folder=folder)
        return paths

    def _read_json(self, path: str) -> dict[str, Any]:
        """Empty for a file that is missing or broken, whose imports are then not followed."""
        text = plain_text(self._project.read(path) or b"")
        if not path.endswith("package.json"):
            text = _LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}


def _joined(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def _matched(patterns: object, specifier: str) -> list[str]:
    """The targets of the pattern that fits best: an exact one, else the one with most before its `*`."""
    if not isinstance(patterns, dict):
        return []
    if specifier in patterns:
        return _strings(patterns[specifier])
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        start, star, end = pattern.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            middle = specifier[len(start) :].removesuffix(end)
            return [target.replace("*", middle) for target in _strings(patterns[pattern])]
    return []


def _strings(value: object) -> list[str]:
    """Those in a JSON value, at any depth."""
    found, pending = [], [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            found.append(item)
        elif isinstance(item, dict | list):
            pending += reversed(item.values() if isinstance(item, dict) else item)
    return found

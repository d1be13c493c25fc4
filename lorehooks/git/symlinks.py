"""Which paths of a commit are symlinks. A touch through one can break without its own path changing."""

import re

from lorehooks.base.errors import LoreError
from lorehooks.git.cache import Cache
from lorehooks.git.repo import decode_path
from lorehooks.git.snapshot import SYMLINK, Commit


def symlinks(commit: Commit) -> set[str]:
    if not commit.oid:
        return set()
    cache = Cache(commit.repo.common_dir, "symlinks")
    links: set[str] | None = cache.get(commit.oid)
    if links is None:
        links = _updated(commit, cache)
        cache.put(commit.oid, links)
    return links


def _updated(commit: Commit, cache: Cache) -> set[str]:
    if newest := cache.newest():
        oid, links = newest
        try:
            changes = Commit(commit.repo, oid).changes_to_near(commit)
        except LoreError:
            pass  # that commit has been pruned
        else:
            added = {path for path, change in changes.items() if change.new and change.new.kind == SYMLINK}
            return set(links).difference(changes) | added
    listing = b"\0" + commit.listing()
    return set(map(decode_path, re.findall(rb"\x00120000 [^\t]*\t([^\x00]*)", listing)))

"""action.lock, which is all that the Action installs."""

import configparser
import hashlib
import re
import shutil
import sys

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.sandbox import PROJECT

LOCK = (PROJECT / "action.lock").read_text(encoding="utf-8")
# Each package: its pin, its hashes, and who needs it.
ENTRIES = re.findall(r"(?m)^(\w.*) \\\n((?:    --hash=sha256:\w{64}.*\n)+)((?:    #.*\n)+)", LOCK)


def test_it_agrees_with_setup_cfg():
    settings = configparser.ConfigParser()
    settings.read(PROJECT / "setup.cfg", encoding="utf-8")
    lines = settings["options"]["install_requires"].strip().splitlines()
    wanted = {canonicalize_name(each.name): each.specifier for each in map(Requirement, lines)}
    direct = [Requirement(pin) for pin, _, needed_by in ENTRIES if "setup.cfg" in needed_by]
    assert {pin.name for pin in direct} == set(wanted), "run `make lock`"
    for pin in direct:
        (exact,) = pin.specifier
        assert exact.version in wanted[pin.name], f"setup.cfg does not allow {pin}; run `make lock`"


def test_it_has_only_exact_versions_with_hashes_and_names_no_host():
    assert len(ENTRIES) == len(re.findall(r"(?m)^[^#\s]", LOCK))
    assert all(re.match(r"[\w.-]+==[\w.]+( ;|$)", pin) for pin, _, _ in ENTRIES)
    assert "://" not in LOCK


@pytest.mark.parametrize("kind", ["wheel", "source"])
def test_the_install_takes_no_other_wheel_and_builds_nothing(repo, kind):
    """The index is a folder. Its wheel is not the locked one; its source archive is, and must not be built."""
    for file in ("scripts/install_action.py", "lorehooks/__init__.py"):
        repo.write(file, (PROJECT / file).read_bytes())
    repo.write("example-1.0/setup.py", f"open({str(repo.root / 'built')!r}, 'w')")
    archive = repo.root / shutil.make_archive(str(repo.root / "index/example-1.0"), "zip", repo.root, "example-1.0")
    digest = hashlib.sha256(archive.read_bytes() if kind == "source" else b"another").hexdigest()
    if kind == "wheel":
        archive.rename(archive.with_name("example-1.0-py3-none-any.whl"))
    repo.write("action.lock", f"example==1.0 \\\n    --hash=sha256:{digest}\n")
    env = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": archive.parent.as_uri()}
    said = repo.run(sys.executable, "-I", "scripts/install_action.py", repo.root / "env", env=env, code=2).said
    assert ("DO NOT MATCH THE HASHES" if kind == "wheel" else "No matching distribution") in said
    assert "::error title=lorehooks::" in said and not (repo.root / "built").exists()

"""Release 0.1.0, from this repository's own history, to measure beside.

Give it a repository of its own to run in: in one repository, the two releases would overwrite each other's cache.
"""

import io
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
FIRST_RELEASE = "314b9eb7c58a36794ca9cc58bdb9e3b7be09124d"


def released_source(folder: Path) -> Path:
    source = folder / "source-0.1.0"
    if not source.exists():
        archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=PROJECT, capture_output=True, check=True)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(source, filter="data")
    return source


def released_lorehooks(folder: Path) -> str:
    """The path of its program, which is installed under `folder` the first time."""
    venv = folder / "venv-0.1.0"
    scripts = venv / ("Scripts" if sys.platform == "win32" else "bin")
    if not shutil.which("lorehooks", path=scripts):
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        install = ("install", "--quiet", "--disable-pip-version-check")
        subprocess.run([scripts / "pip", *install, released_source(folder)], check=True)
    program = shutil.which("lorehooks", path=scripts)
    assert program
    return program

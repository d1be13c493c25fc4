"""The Action's install: the wheels in action.lock and a copy of lorehooks, in the empty folder given.

Nothing is built, as that would fetch and run tools that the lock does not cover.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.util import find_spec
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
MOST_PIPS = 4
PIP_OPTIONS = ("--quiet", "--disable-pip-version-check", "--no-cache-dir", "--no-compile", "--no-user")
LOCKED = ("--no-deps", "--require-hashes", "--only-binary=:all:")
# What the job has set for its own packages. Its index, proxy and certificates still count.
NOT_FOR_US = ("PIP_TARGET", "PIP_PREFIX", "PIP_ROOT", "PIP_USER", "PIP_CONSTRAINT", "PIP_NO_BINARY")


def main(folder: Path) -> None:
    # To give the environment a pip of its own takes as long as all the rest.
    has_pip = bool(find_spec("pip"))
    venv.create(folder, symlinks=os.name != "nt", with_pip=not has_pip)
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    python = Path(paths["scripts"], "python.exe" if os.name == "nt" else "python")
    packages = Path(paths["purelib"])
    install_wheels(Path(sys.executable) if has_pip else python, packages)
    copy_files(PROJECT / "lorehooks", packages / "lorehooks")
    copy_files(PROJECT / "templates", packages / "lorehooks/templates")
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write(f"python={python.as_posix()}\n")


def install_wheels(python: Path, packages: Path) -> None:
    """pip spends its time reading one index page after another, so several share the work, each in its own folder."""
    lock = (PROJECT / "action.lock").read_text(encoding="utf-8").replace("\\\n", "")
    pins = [line for line in lock.splitlines() if line[:1].isalnum()]
    shares = [packages / f"wheels-{number}" for number in range(min(MOST_PIPS, os.cpu_count() or 1))]
    env = {name: value for name, value in os.environ.items() if name not in NOT_FOR_US}
    env |= {"PIP_REQUIRE_VIRTUALENV": "false", "PIP_ROOT_USER_ACTION": "ignore"}
    pips = []
    for number, share in enumerate(shares):
        requirements = share.with_suffix(".txt")
        requirements.write_text("\n".join(pins[number :: len(shares)]), encoding="utf-8")
        options = (*PIP_OPTIONS, *LOCKED, f"--target={share}", f"--requirement={requirements}")
        pips.append(subprocess.Popen([python, "-I", "-m", "pip", "install", *options], cwd=packages, env=env))
    statuses = [pip.wait() for pip in pips]
    if any(statuses):
        print(
            "::error title=lorehooks::pip could not install the wheels in action.lock, and says why above. "
            "Give the job an index that has them, or a runner and a Python that they are built for."
        )
        sys.exit(2)
    (packages / "wheels.pth").write_text("\n".join(share.name for share in shares), encoding="utf-8")


def copy_files(source: Path, target: Path) -> None:
    """Without their modes, as the Action's folder may be read-only."""
    for file in source.rglob("*"):
        if file.is_file() and file.suffix != ".pyc":
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

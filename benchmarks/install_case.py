"""The Action's install steps, beside those of release 0.1.0."""

import shlex
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.cases import Case
from benchmarks.release import PROJECT, released_source
from benchmarks.timing import Run


def install(folder: Path) -> Iterator[Case]:
    ours, beside = (_install_steps(action, folder / "runner") for action in (PROJECT, released_source(folder)))
    yield Case("The Action's install steps, with an empty cache", ours, beside, 0.4, is_slow=True)


def _install_steps(action: Path, temp: Path) -> Run:
    """As on a runner that has a Python: the steps `find` and `install`, as the action has them."""
    steps = {
        step["id"]: step.get("run") for step in yaml.safe_load((action / "action.yml").read_text())["runs"]["steps"]
    }
    variables = {
        "GITHUB_ACTION_PATH": action,
        "GITHUB_OUTPUT": temp / "output",
        "RUNNER_TEMP": temp,
        "PIP_CACHE_DIR": temp / "cache",
    }
    lines = [
        *(f"export {name}={shlex.quote(str(value))}" for name, value in variables.items()),
        f'PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"',
        steps["find"],
        """PYTHON=$(sed -n 's/^python=//p' "$GITHUB_OUTPUT")""",
        steps["install"],
    ]

    def empty() -> None:
        shutil.rmtree(temp, ignore_errors=True)
        temp.mkdir(parents=True)

    return Run(temp, ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", "\n".join(lines)], prepare=empty)

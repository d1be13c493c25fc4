"""Generated repositories to measure in."""

import random
import subprocess
from pathlib import Path

BIG_FILE = "app/gateway.py"  # 350 lines, and the first learning names one of its functions
NAMED_FUNCTION = "step_25"
UNNAMED_FILE = "app/unnamed.py"

_SYLLABLES = ("ba", "ko", "mi", "ru", "te", "lo", "sa", "vi", "ne", "du", "pa", "zo")
_WORDS = [a + b + c for a in _SYLLABLES for b in _SYLLABLES for c in _SYLLABLES]


def git(root: Path, *args: str) -> None:
    subprocess.run(["git", *args], cwd=root, check=True, stdout=subprocess.DEVNULL)


def module_path(number: int) -> str:
    return f"app/part{number // 2500}/pkg{number // 50}/module{number}.py"


def function(name: str, seed: int) -> str:
    a, b, c, d = random.Random(seed).sample(_WORDS, 4)
    return (
        f"def {name}({a}, {b}):\n    {c} = {a}.{d}({b}, {seed})\n    if {c} is None:\n"
        f'        raise ValueError("{a} {d}")\n    return [{c}, {b}.{a}]\n\n\n'
    )


def big_file(without: str = "") -> str:
    return "".join(function(f"step_{n}", -n - 1) for n in range(50) if f"step_{n}" != without)


def learning(number: int, modules: int) -> str:
    """About 1.5 KB, with three touches."""
    chance = random.Random(number)
    own, others = number % modules, [module_path(chance.randrange(modules)) for _ in range(2)]
    path, name = (BIG_FILE, NAMED_FUNCTION) if number == 0 else (module_path(own), f"load_{own}")
    dotted = path.removesuffix(".py").replace("/", ".")
    text = [" ".join(chance.choices(_WORDS, k=count)) for count in (6, 90, 80)]
    return (
        f"---\ntitle: {text[0]}\nid: l-{number:08x}\nauthor: Example Author\ndate: 2026-01-01\ntouches:\n"
        f'  - "{path}#{name}"\n  - "{others[0]}"\n  - "{others[1]}"\n---\n'
        f"## Decided\nSee `{dotted}.{name}` in `{path}`. {text[1]}.\n\n## Watch out\n{text[2]}.\n"
    )


def build(root: Path, modules: int, learnings: int) -> Path:
    """A packed repository with one commit. One that is already there is put back as it was built."""
    if root.exists():
        git(root, "reset", "-q", "--hard", "built")
        git(root, "clean", "-qfd")
        return root
    root.mkdir(parents=True)
    git(root, "init", "-q", "--initial-branch=main")
    for key, value in (("user.name", "Example Author"), ("user.email", "author@example.com"), ("gc.auto", "0")):
        git(root, "config", key, value)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE) as importer:
        assert importer.stdin
        write = importer.stdin.write

        def add(path: str, text: str) -> None:
            write(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n".encode())

        write(b"commit refs/heads/main\ncommitter Example Author <author@example.com> 1767225600 +0000\ndata 0\n")
        add("pyproject.toml", '[project]\nname = "app"\nversion = "1"\n')
        add("app/__init__.py", "")
        add(BIG_FILE, big_file())
        add(UNNAMED_FILE, function("unnamed", 0))
        for number in range(modules):
            add(module_path(number), function(f"load_{number}", 2 * number) + function("save", 2 * number + 1))
        for number in range(learnings):
            add(f".lore/learnings/2026-01-01-note-{number}.md", learning(number, modules))
    git(root, "reset", "-q", "--hard")
    git(root, "tag", "built")
    return root

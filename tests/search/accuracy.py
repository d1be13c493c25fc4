"""How well `ask` and the prompt hook find a learning. Run `python -m tests.search.accuracy` for the figures."""

import tempfile
import tomllib
from pathlib import Path

from lorehooks.git.repo import Repo
from lorehooks.search.ask import ask, strong_matches
from lorehooks.workspace.audit import Workspace
from tests.sandbox import Sandbox

CORPUS, QUESTIONS = (
    tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    for name in ("corpus.toml", "questions.toml")
)


def build_shop(repo):
    """The corpus as learnings, whose ids are its keys. The code that they name is not needed."""
    for key, (title, touch, text) in CORPUS.items():
        repo.learn(key, touch, title=title, body=f"## Decided\n{text}\n")
    repo.commit()


def measure(root, name):
    """For one set: the questions that each way of searching gets wrong, and the prompts that it speaks on."""
    questions = QUESTIONS[name].items()
    with Repo(str(root)) as repo:
        workspace = Workspace(repo)
        found = {text: [item.learning.id for item in ask(workspace, text, limit=3).items] for _, text in questions}
        prompts = [*found, *QUESTIONS["unrelated"][name]]
        shown = {text: [each.id for each in strong_matches(workspace.lore, text, 3)] for text in prompts}
    return {
        "ask: not first": [text for key, text in questions if key not in found[text][:1]],
        "ask: not in the top 3": [text for key, text in questions if key not in found[text]],
        "hook: the learning is not shown": [text for key, text in questions if key not in shown[text]],
        "hook: only others are shown": [text for key, text in questions if shown[text] and key not in shown[text]],
        "hook: speaks on an unrelated prompt": [text for text in QUESTIONS["unrelated"][name] if shown[text]],
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        shop = Sandbox.create(Path(folder, "shop"))
        shop.git("config", "user.name", "Example Author")
        shop.git("config", "user.email", "author@example.com")
        build_shop(shop)
        for name, unrelated in QUESTIONS["unrelated"].items():
            print(f"{name}: {len(CORPUS)} learnings, {len(QUESTIONS[name])} questions, {len(unrelated)} unrelated")
            for fault, texts in measure(shop.root, name).items():
                print(f"  {fault}: {len(texts)}", *(f"      {text}" for text in texts), sep="\n")


if __name__ == "__main__":
    main()

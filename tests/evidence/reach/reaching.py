"""Running `reach` on a small project."""


def reach_after(repo, files, path, old, new):
    """Commit the files, stage one edit, and return the JSON entry of each changed symbol by its touch."""
    for name, text in files.items():
        repo.write(name, text)
    repo.commit()
    repo.edit(path, old, new)
    return staged_reach(repo)


def staged_reach(repo):
    repo.stage()
    return {each["touch"]: each for each in repo.json("reach", code=0)["changed"]}


def users(entry, depth=1):
    return {each["touch"] for each in entry["dependents"] if each["depth"] == depth}

"""Claude Code events, sent to a real `agent-hook` process."""

import json


def send(repo, name, *, code=0, session="one", env=None, cwd=None, **fields):
    event = {"hook_event_name": name, "session_id": session, "cwd": str(cwd or repo.root), **fields}
    return repo.lore("agent-hook", stdin=json.dumps(event), code=code, env=env)


def stop(repo, *, code=0, active=False, **options):
    return send(repo, "Stop", code=code, stop_hook_active=active, **options)


def edit(repo, path, **options):
    repo.write(path, "x = 1\n")
    send(repo, "PostToolUse", tool_name="Write", tool_input={"file_path": str(repo.root / path)}, **options)


def context(done):
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""

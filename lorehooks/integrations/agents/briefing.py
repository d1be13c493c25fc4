"""What a new conversation is told of findings and lessons. It is worded as facts, which an agent trusts."""

import os

from lorehooks.base.errors import LoreError
from lorehooks.capture.projects import LESSONS_FILE, project_root
from lorehooks.integrations.agents.event import AgentEvent
from lorehooks.integrations.agents.open_findings import clipped, fitted, open_findings

_LONGEST_LESSON = 1000


def briefing(event: AgentEvent, room: int) -> str:
    """Open findings and lessons, newest first, in at most `room` characters."""
    heading = "Open findings. Each stays open until `lorehooks findings discharge N URL_OR_REASON`:"
    lessons = _lesson_lines(event.folder)
    # Findings come first, but leave the lessons up to half of the room.
    reserved = min(room // 2, sum(len(line) + 1 for line in lessons) + 100) if lessons else 0
    findings = fitted(heading, open_findings(event).lines(), room - reserved, "`lorehooks findings list`")
    heading = f"Lessons from earlier work on this project ({LESSONS_FILE}), newest first:"
    room -= len(findings) + 2 if findings else 0
    return "\n\n".join(filter(None, [findings, fitted(heading, lessons, room, "`lorehooks lessons`")]))


def _lesson_lines(folder: str) -> list[str]:
    if not os.path.isfile(os.path.join(project_root(folder) or folder, LESSONS_FILE)):
        return []
    from lorehooks.capture.lessons.file import LessonFile  # slow to import, and most projects have none

    try:
        lessons, prose = LessonFile(folder).read()
    except LoreError as error:
        return [f"(not shown: {error.cause})"]
    return [clipped(text, _LONGEST_LESSON) for text in (*(f"- {lesson.dated}" for lesson in lessons), *prose)]

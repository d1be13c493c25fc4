"""`MEMORY/LESSON.md`, and reminding an agent to add to it."""

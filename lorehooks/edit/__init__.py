"""The only writers of learnings: `note` and `fix`."""

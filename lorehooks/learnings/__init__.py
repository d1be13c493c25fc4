"""Learnings: their file format, which of them are live, and the only code that writes them."""

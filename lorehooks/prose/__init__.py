"""Markdown that people wrote: its passages, and the code that it mentions."""

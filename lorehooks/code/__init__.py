"""A file's declarations: `outline.py` says what a reader provides, and `registry.py` picks one."""

"""One table for each language. `code/registry.py` says which files each one reads."""

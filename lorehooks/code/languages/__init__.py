"""One table for each language. `symbols/registry.py` says which files each one reads."""

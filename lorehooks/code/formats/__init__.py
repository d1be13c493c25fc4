"""Readers for configuration, build files and schemas. `code/registry.py` says which files each one reads."""

"""The documents that are checked in place, and what becomes of their mentions."""

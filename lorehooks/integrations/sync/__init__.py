"""Learnings for a server that has no copy of the code, in Trail's format."""

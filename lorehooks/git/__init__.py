"""Snapshots of a commit, the index or the working tree, read through git's own plumbing."""

"""The declarations in a source file. `languages/` has one small table for each language."""

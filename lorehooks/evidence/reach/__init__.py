"""What depends on the code that a change edits or removes. No verdict depends on this."""

"""Whether a touch holds, what became of it, and what a name in prose means."""

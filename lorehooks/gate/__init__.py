"""What a change does to the learnings. It never prints or writes."""

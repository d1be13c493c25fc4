"""Things that may become learnings: findings, lessons, mined corrections and imported docs."""

"""Finding learnings: by words, by the code that they are on, and on other branches."""

"""Writing a learning: from what the user gives, to checked and staged files."""

"""What is true in the working tree now, and since when."""

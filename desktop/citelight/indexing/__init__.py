"""Find files, read and split them, and make their vectors."""

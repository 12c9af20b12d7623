"""Answer a question from the passages that searches find."""

"""Score the answers to a user's own test questions."""

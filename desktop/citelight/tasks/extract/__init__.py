"""One question put to every document."""

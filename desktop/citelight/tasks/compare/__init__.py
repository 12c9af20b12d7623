"""Compare documents: versions by their exact differences, and others topic by topic."""

"""Build the .deb and the portable archive."""

"""Build the packages that users install: the frozen app, and a wrapper of it for each system."""

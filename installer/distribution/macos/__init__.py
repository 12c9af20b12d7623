"""Build the .app and its disk image."""

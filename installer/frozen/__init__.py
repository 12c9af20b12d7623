"""The app as one folder that needs no Python. Each system's package wraps it."""

"""Freeze the app into one folder that needs no Python. Each system's package wraps it."""

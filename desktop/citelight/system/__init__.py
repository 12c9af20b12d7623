"""Deal with the computer: its paths, files, processes, settings and language."""

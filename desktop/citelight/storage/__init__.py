"""SQLite holds everything. Chroma is an index of its vectors, and can be rebuilt from it."""

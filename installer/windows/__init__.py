"""The per-user installer."""

"""Build the per-user installer."""

"""Choosing, getting and deleting models."""

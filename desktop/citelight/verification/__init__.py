"""Decide whether the documents bear a sentence out, and which of their words do."""

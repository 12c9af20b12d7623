"""Words, sentences and languages: what reading, search and checking have in common."""

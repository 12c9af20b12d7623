"""From passages to a cited answer: choose sentences, write, cite, check."""

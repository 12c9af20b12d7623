"""Split text into sentences and terms, and read its language, numbers and dates."""

"""Put the same questions to every document, and fill in a table."""

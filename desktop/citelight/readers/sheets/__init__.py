"""Read spreadsheets and delimited text."""

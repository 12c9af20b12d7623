"""Work a figure out over the rows of a table."""

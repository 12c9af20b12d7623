"""File -> blocks of text that know their place. One module for each format."""

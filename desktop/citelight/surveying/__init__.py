"""Questions about a whole document, table or collection, which a few passages cannot answer."""

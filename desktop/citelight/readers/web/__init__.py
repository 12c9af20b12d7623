"""Read web pages, and books that are made of them."""

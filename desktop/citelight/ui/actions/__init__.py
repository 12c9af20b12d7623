"""What the menus and buttons do: ask what is needed, call the app on a worker thread, and show the result."""

"""The left pane: collections, documents and chats."""

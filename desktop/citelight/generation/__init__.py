"""What the chat model reads, and how it writes an answer from that."""

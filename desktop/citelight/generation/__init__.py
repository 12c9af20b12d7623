"""Choose what the chat model reads, and have it write an answer from that."""

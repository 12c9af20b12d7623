"""Turn a message into a typed request. After that, no code reads its words to choose what to do."""

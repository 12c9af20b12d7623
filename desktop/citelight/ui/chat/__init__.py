"""The middle pane: questions and answers."""

"""The right pane: the source of a citation."""

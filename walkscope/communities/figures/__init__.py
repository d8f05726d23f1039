"""Charts of communities."""

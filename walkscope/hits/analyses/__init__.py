"""The analyses of a list of hits."""

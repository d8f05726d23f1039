"""The analyses of the walk itself."""

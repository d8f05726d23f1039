"""Coordinates for a network that has none."""

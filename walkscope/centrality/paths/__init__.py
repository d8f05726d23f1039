"""Betweenness, closeness and maximal remoteness, all from one search per source."""

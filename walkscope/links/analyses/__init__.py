"""The analyses of link prediction."""

"""Pictures of link prediction."""

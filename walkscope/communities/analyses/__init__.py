"""The analyses that divide a network, and those that measure a division."""

"""The analyses of flow, thresholds and motifs."""

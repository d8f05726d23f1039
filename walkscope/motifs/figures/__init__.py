"""Pictures of flow and motifs."""

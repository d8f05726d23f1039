"""Reading multichannel recordings. The flow between their channels is estimated in walkscope.motifs."""

"""From a list of hits to ranked candidates: propagation, its test against random lists, and verdicts on the list."""

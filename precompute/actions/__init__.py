"""What jobs do besides computing an analysis."""

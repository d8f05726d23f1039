"""One module for each family, with its `TRIALS`."""

"""Analyses of a cohort, which is one dataset."""

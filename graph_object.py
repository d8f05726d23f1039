"""The one door to a network and its results, for scripts and notebooks. `walkscope` offers the same names."""

from walkscope.api.cohort import Cohort
from walkscope.api.graph import GraphObject

__all__ = ["Cohort", "GraphObject"]

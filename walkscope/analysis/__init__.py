"""One way to a result: an `Analysis` says what to compute, an `Engine` gets it, and its `Result` reports it."""

from walkscope.analysis.analysis import Analysis, AnalysisField, Context, Seed, Value, Words
from walkscope.analysis.engine import Engine
from walkscope.analysis.parameters import added
from walkscope.analysis.result import Caution, Figures, NotComputed, Result

__all__ = [
    "Analysis",
    "AnalysisField",
    "Caution",
    "Context",
    "Engine",
    "Figures",
    "NotComputed",
    "Result",
    "Seed",
    "Value",
    "Words",
    "added",
]

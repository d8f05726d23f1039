"""One measure's values, with their error when they are estimates."""

import math
from dataclasses import dataclass, replace

import numpy as np

from walkscope.arrays import Array


@dataclass(frozen=True)
class Accuracy:
    """The relative error of an estimate: what half of the nodes stay within, and what 95% of them do."""

    method: str
    median: float
    most: float
    caveat: str = ""

    def __str__(self) -> str:
        if not self.most:
            return f"Estimated {self.method}. No error was found."
        median, most = _percentage(self.median), _percentage(self.most)
        stated = f"Estimated {self.method}. The median error is {median}; 95% of errors are below {most}."
        return f"{stated} {self.caveat}".rstrip()


def _percentage(share: float) -> str:
    """With at least two digits, so that no error reads as none."""
    return f"{share:.{max(1, 1 - math.floor(math.log10(100 * share))) if share else 1}%}"


@dataclass(frozen=True, eq=False)
class Centrality:
    values: Array
    """One per node; NaN where the measure is not defined."""
    accuracy: Accuracy | None = None
    """None when the values are exact."""
    standard_errors: Array | None = None


def sampled(values: Array, standard_errors: Array, method: str, caveat: str = "") -> Centrality:
    """An estimate whose accuracy is that of normal errors with the given standard errors."""
    uncertain = (standard_errors > 0) & (values > 0)
    relative = standard_errors[uncertain] / values[uncertain]
    typical = relative * np.abs(np.random.default_rng(0).standard_normal(len(relative)))
    return Centrality(values, replace(accuracy_of(typical, method), caveat=caveat), standard_errors)


def accuracy_of(relative_errors: Array, method: str) -> Accuracy:
    median, most = np.quantile(relative_errors, [0.5, 0.95]) if len(relative_errors) else (0, 0)
    return Accuracy(method, float(median), float(most or relative_errors.max(initial=0)))

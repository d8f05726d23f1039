"""Differences between groups, column by column: their size, their interval, and a permutation test."""

import numpy as np
import pandas as pd
import scipy

from walkscope.arrays import Array
from walkscope.cohorts.design import MOST_RELABELLINGS, Design
from walkscope.monte_carlo import LEVEL

RELABELLINGS = 9_999
ROUNDING = 1e-10
"""Values that all differ by less than this share of their size are equal, so that rounding is never a finding."""
TIE = 1e-14
"""Relabellings whose statistics are this near, as a share of the values, tie."""
BATCH_CELLS = 4_000_000


def compare_columns(values: pd.DataFrame, design: Design, *, relabellings: int, seed: int) -> pd.DataFrame:
    """A row for each column of `values`, which has a row for each specimen of the cohort.

    A column is tested on the specimens that have a value, if each group keeps two. q is Benjamini and Hochberg's.
    """
    from scipy.stats import false_discovery_control

    numbers = values.to_numpy(np.float64)
    sizes = ["difference", "low", "high"] if len(design.names) == 2 else []
    columns = [*sizes, "effect", "p", "q", *(f"mean {name}" for name in design.names), "specimens"]
    table = np.full((numbers.shape[1], len(columns)), np.nan)
    patterns, pattern_of = np.unique(np.isfinite(numbers), axis=1, return_inverse=True)
    for place, usable in enumerate(patterns.T):
        part, alike = design.among(usable), np.flatnonzero(pattern_of == place)
        table[alike, -1] = len(part.rows)
        if min(part.sizes) >= 2:
            own = numbers[np.ix_(part.rows, alike)]
            groups = [own[part.labels == label] for label in range(len(part.names))]
            effects = _difference(*groups, paired=part.paired) if sizes else [_explained_share(own, part)]
            p = permutation_p(own, part, part.relabellings(relabellings, seed, exact_up_to=MOST_RELABELLINGS))
            table[alike, :-1] = np.column_stack([*effects, p, p, *(group.mean(axis=0) for group in groups)])
    frame = pd.DataFrame(table, index=values.columns, columns=columns).astype({"specimens": int})
    tested = frame["p"].notna()
    frame.loc[tested, "q"] = false_discovery_control(frame.loc[tested, "p"])
    return frame


def is_exact(design: Design) -> bool:
    return design.count <= MOST_RELABELLINGS


def permutation_p(values: Array, design: Design, relabellings: Array) -> Array:
    """Twice the smaller tail of the difference of two means; for several groups, the upper tail of F."""
    scaled = _centred(values, design) / np.maximum(np.abs(values).max(axis=0), np.finfo(float).tiny)
    scaled *= np.abs(scaled).max(axis=0) > ROUNDING
    observed = _statistic(scaled, design, relabellings[:1])
    above, below = np.zeros((2, values.shape[1]))
    step = max(1, BATCH_CELLS // max(values.shape))
    for start in range(0, len(relabellings), step):
        null = _statistic(scaled, design, relabellings[start : start + step])
        above += np.count_nonzero(null >= observed - TIE, axis=0)
        below += np.count_nonzero(null <= observed + TIE, axis=0)
    tail = 2 * np.minimum(above, below) if len(design.names) == 2 else above
    return np.minimum(tail / len(relabellings), 1)


def _statistic(centred: Array, design: Design, relabellings: Array) -> Array:
    """It rises with the difference of two means, or with F, since relabelling leaves the total variation alone."""
    if len(design.names) == 2:
        return (relabellings == 0) / design.sizes[0] @ centred
    return np.sqrt(sum(((relabellings == label) @ centred) ** 2 / size for label, size in enumerate(design.sizes)))


def _centred(values: Array, design: Design) -> Array:
    """Less the mean of all, or of each one's pair."""
    blocks = values.reshape(-1, len(design.names) if design.paired else len(values), values.shape[1])
    return (blocks - blocks.mean(axis=1, keepdims=True)).reshape(values.shape)


def _difference(first: Array, second: Array, *, paired: bool) -> list[Array]:
    """The difference of the means, the ends of Welch's or the paired t interval, and Hedges' g."""
    samples = [first - second] if paired else [first, second]
    noise = ROUNDING * np.maximum(np.abs(first).max(axis=0), np.abs(second).max(axis=0))
    difference = first.mean(axis=0) - second.mean(axis=0)
    difference[np.abs(difference) <= noise] = 0
    counts = np.array([[len(sample)] for sample in samples])
    variances = np.array([sample.var(axis=0, ddof=1) for sample in samples])
    variances[variances <= noise**2] = 0
    errors, freedom = variances / counts, (counts - 1).sum()
    with np.errstate(divide="ignore", invalid="ignore"):
        welch_freedom = errors.sum(axis=0) ** 2 / (errors**2 / (counts - 1)).sum(axis=0)
        margin = np.nan_to_num(scipy.special.stdtrit(welch_freedom, 1 - LEVEL / 2) * np.sqrt(errors.sum(axis=0)))
        pooled = np.sqrt(((counts - 1) * variances).sum(axis=0) / freedom)
        effect = np.where(difference == 0, 0, difference / pooled * (1 - 3 / (4 * freedom - 1)))
    return [difference, difference - margin, difference + margin, effect]


def _explained_share(values: Array, design: Design) -> Array:
    """η²: the share of the variation that lies between the groups; for matched sets, of that within the sets."""
    centred = _centred(values, design)
    between, total = _statistic(centred, design, design.labels[None])[0] ** 2, (centred**2).sum(axis=0)
    return np.divide(between, total, out=np.zeros_like(total), where=total > ROUNDING**2 * (values**2).sum(axis=0))


def survives_adjustment(values: Array, covariates: Array, design: Design) -> bool:
    """Whether the groups still differ, by the F test, in a linear model with the covariates. Rows are the cohort's."""
    part = design.among(np.isfinite(values) & np.isfinite(covariates).all(axis=1))
    outcome = values[part.rows]
    blocks = np.arange(len(outcome)) // (len(part.names) if part.paired else len(outcome))
    without = np.column_stack([np.eye(blocks.max() + 1)[blocks], covariates[part.rows]])
    with_groups = np.column_stack([without, np.eye(len(part.names))[part.labels]])
    (before, fewer), (after, more) = (_residual(model, outcome) for model in (without, with_groups))
    noise = ROUNDING**2 * float(outcome @ outcome)
    if more == fewer or more == len(outcome) or before <= noise:
        return False
    ratio = (before - after) / (more - fewer) / (max(after, noise) / (len(outcome) - more))
    return bool(scipy.special.fdtrc(more - fewer, len(outcome) - more, ratio) <= LEVEL)


def _residual(model: Array, outcome: Array) -> tuple[float, int]:
    """The sum of squares that a linear model leaves, and the model's rank."""
    solution, _, rank, _ = np.linalg.lstsq(model, outcome, rcond=ROUNDING)
    return float(np.square(outcome - model @ solution).sum()), int(rank)

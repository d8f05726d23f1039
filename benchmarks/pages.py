"""A page's time is the server's, for all its panels in turn, on the best of five visits. It leaves out the browser's
drawing, and the network's geometry, which the browser fetches once. A new view is one that the cache of panels has not
seen."""

from collections.abc import Iterator
from functools import partial
from itertools import count, product, repeat

from benchmarks.harness import Measurement, slow_down, timed
from benchmarks.serving import ANALYSIS_PAGES, Visitor, install, serving


def _open(visitor: Visitor, page: str, dataset: str, views: Iterator[int]) -> None:
    visitor.open(page, {"dataset": dataset, "view": str(next(views))})


def run() -> list[Measurement]:
    for entry in ("karate", "hvor"):
        install(entry)
    measurements = []
    with serving() as (address, _):
        visitor, views = Visitor(address), {"a new view": count(), "seen before": repeat(0)}
        for page, (view, states) in product(ANALYSIS_PAGES, views.items()):
            small, large = (
                timed(partial(_open, visitor, page, name, states), repeats=5)[0] for name in ("karate", "hvor")
            )
            measurements.append(slow_down(f"{page.capitalize()} on `hvor`, {view}", large, "karate", small, at_most=3))
    if visitor.errors:
        raise RuntimeError(f"Some panels failed: {set(visitor.errors)}")
    return measurements

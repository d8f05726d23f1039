"""Simulated networks in the shapes that users bring, from the recipes in `../shared/shapes.py`."""

import runpy
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.peers import hvor
from walkscope.network import Network
from walkscope.readers.options import ReadOptions
from walkscope.readers.read import read_network

SHARED = Path(__file__).resolve().parents[2] / "shared"
RECIPES = ("proteins 250000", "proteins 2500000", "cells 100000", "tracing 500000", "correlations 3000")


def write_shape(recipe: str, folder: str | Path) -> Path:
    shape, size = recipe.split()
    table = runpy.run_path(str(SHARED / "shapes.py"))[shape](int(size), np.random.default_rng(0))
    table.to_csv(path := Path(folder, f"{shape}-{size}.csv"), index=False)
    return path


@cache
def read_shape(recipe: str) -> Network:
    with tempfile.TemporaryDirectory() as folder:
        return read_network(write_shape(recipe, folder), options=ReadOptions(negative="absolute")).network


SHAPES: dict[str, Callable[[], Network]] = {"hvor": hvor} | {each: partial(read_shape, each) for each in RECIPES}

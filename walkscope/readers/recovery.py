"""The table of segments for a network that store format 1 kept without one."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.options import NO_COLUMN, ReadOptions
from walkscope.readers.read import read_network


def with_table_of_source(
    network: Network, path: Path, nodes: Path | None, options: dict[str, Any], report: dict[str, Any]
) -> Network:
    """Read the source as its report says that it was read. The table is taken only if it gives the very same edges."""
    understood = report.get("understood", {})
    then = {name: understood[name] for name in ("format", "source", "target", "sheet") if name in understood}
    then |= {"weight": understood.get("weight", NO_COLUMN), "directed": network.directed, "repeats": "strongest"}
    then |= {"node_encoding": options.get("encoding", "utf-8"), "weights_are": "strengths", "two_mode": False}
    try:
        again = read_network(path, nodes=nodes, options=ReadOptions(**options | then)).network
    except InputError:
        return network
    parts = ("names", "edges", "weights", "signs")
    if not all(np.array_equal(getattr(network, part), getattr(again, part)) for part in parts):
        return network
    return replace(network, table=replace(again.segments, recovered=True), unit=again.unit)

"""The network-based statistic runs on simulated correlation matrices of the size of its authors' example, with as many
relabellings on both sides, and is checked to find bctpy's edges. Our time includes reading the array. The large cohort
is `walkscope cohort` in a fresh process, from one .npy file of full correlation matrices to its tables, figures and
report, with the network-based statistic in both directions. A page's time is the server's, for all its panels in a view
that the cache of panels has not seen, on the best of five visits."""

import subprocess
import tempfile
import warnings
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from bct import nbs_bct

from benchmarks.harness import Measurement, memory, run_process, slow_down, speed_up, timed
from benchmarks.serving import Visitor, environment, serving
from precompute.launch import walkscope_command
from walkscope import Cohort
from walkscope.arrays import Array

RELABELLINGS, SPECIMENS, NODES = 100, 200, 400
SAMPLES = 200


def correlations(specimens: int, nodes: int) -> tuple[Array, list[str]]:
    """In eight modules. In the second half of the specimens, the first ten nodes are more loosely tied."""
    random, stack = np.random.default_rng(0), np.empty((specimens, nodes, nodes))
    for place in range(specimens):
        modules = random.normal(size=(8, SAMPLES))[np.arange(nodes) % 8]
        signals = random.normal(size=(nodes, SAMPLES)) + 0.6 * modules + 0.5 * random.normal(size=SAMPLES)
        signals[:10] += (place >= specimens // 2) * random.normal(size=(10, SAMPLES))
        stack[place] = np.corrcoef(signals)
    return stack, ["control" if place < specimens // 2 else "patient" for place in range(specimens)]


def network_statistic(relabellings: int = RELABELLINGS) -> Measurement:
    stack, groups = correlations(27, 74)
    ours, edges = timed(
        lambda: Cohort.read(stack, groups).differing_edges("control", "patient", 3.1, relabellings=relabellings),
        repeats=3,
    )
    controls, patients = np.split(stack.transpose(1, 2, 0), [groups.count("control")], axis=2)
    with warnings.catch_warnings(action="ignore"):
        theirs, (_, sets, _) = timed(lambda: nbs_bct(controls, patients, 3.1, k=relabellings, tail="right", seed=0))
    assert sorted(edges[["source", "target"]].astype(int).to_numpy().tolist()) == np.argwhere(np.triu(sets)).tolist()
    work = f"Network-based statistic, 27 × 74 nodes, {relabellings:,} relabellings"
    return speed_up(work, ours, "bctpy's `nbs_bct`", theirs, at_least=100)


def _command(folder: Path, specimens: int, nodes: int) -> list[str]:
    stack, groups = correlations(specimens, nodes)
    np.save(array := folder / f"of-{specimens}.npy", stack)
    (sheet := folder / f"groups-{specimens}.txt").write_text("\n".join(groups))
    return walkscope_command("cohort", str(array), str(sheet), "-o", str(folder / "results"))


def large_cohort(specimens: int = SPECIMENS, nodes: int = NODES) -> list[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(_command(Path(folder), 8, nodes), env=environment(), check=True, capture_output=True)
        seconds, peak = run_process(_command(Path(folder), specimens, nodes), environment())
    work = f"{specimens} specimens of {nodes} nodes, from file to tables and report"
    found = [Measurement(work, f"{seconds:.0f} s", "about a minute", seconds <= 75), memory(work, peak, under_gb=2)]
    with serving() as (address, _):
        visitor, visits = Visitor(address), count()

        def look(view: str, size: int) -> None:
            visitor.open("compare", {"cohort": f"of-{size}", "view": view, "visit": str(next(visits))})

        for view in ("measures", "distributions", "edges"):
            few, many = (timed(partial(look, view, size), repeats=5)[0] for size in (8, specimens))
            found.append(slow_down(f"Compare's {view}, {specimens} specimens", many, "8 specimens", few, at_most=1.5))
    if visitor.errors:
        raise RuntimeError(f"Some panels failed: {set(visitor.errors)}")
    return found


def run() -> list[Measurement]:
    return [network_statistic(), *large_cohort()]

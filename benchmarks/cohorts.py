"""The network-based statistic runs on simulated correlation matrices of the size of its authors' example. Both sides
start from matrices in memory, take as many relabellings, and are checked to find the same edges. The large cohort is
one .npy file of full correlation matrices, which a fresh process stores, measures and tests; `walkscope cohort` then
does the rest. A page's time is the server's, for all its panels in a view that the cache of panels has not seen, on the
best of five visits."""

import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from bct import nbs_bct

from benchmarks.harness import Measurement, memory, run_process, slow_down, speed_up, timed
from benchmarks.serving import Visitor, environment, serving
from precompute.adding import add_cohort
from precompute.launch import walkscope_command
from walkscope import Cohort
from walkscope.analysis import Engine
from walkscope.arrays import Array
from walkscope.cohorts.analyses.differences import GroupDifferences
from walkscope.progress import silent
from walkscope.readers.options import DEFAULTS
from walkscope.store.access import WHOLE_STORE

RELABELLINGS, SPECIMENS, NODES = 200, 200, 400
SAMPLES, REPEATS = 200, 3


def correlations(specimens: int, nodes: int) -> tuple[Array, list[str]]:
    """In eight modules. In the second half of the specimens, the first ten nodes are more loosely tied."""
    random, stack = np.random.default_rng(0), np.empty((specimens, nodes, nodes))
    for place in range(specimens):
        modules = random.normal(size=(8, SAMPLES))[np.arange(nodes) % 8]
        signals = random.normal(size=(nodes, SAMPLES)) + 0.6 * modules + 0.5 * random.normal(size=SAMPLES)
        signals[:10] += (place >= specimens // 2) * random.normal(size=(10, SAMPLES))
        stack[place] = np.corrcoef(signals)
    return stack, ["control" if place < specimens // 2 else "patient" for place in range(specimens)]


def network_statistic(relabellings: int = RELABELLINGS) -> list[Measurement]:
    stack, groups = correlations(27, 74)
    reading, cohorts = timed(lambda: [Cohort.read(stack, groups) for _ in range(REPEATS)])
    ours, edges = timed(
        lambda: cohorts.pop().differing_edges("control", "patient", 3.1, relabellings=relabellings), repeats=REPEATS
    )
    controls, patients = np.split(stack.transpose(1, 2, 0), [groups.count("control")], axis=2)
    with redirect_stdout(None):
        theirs, (_, sets, _) = timed(lambda: nbs_bct(controls, patients, 3.1, k=relabellings, tail="right", seed=0))
    assert sorted(edges[["source", "target"]].astype(int).to_numpy().tolist()) == np.argwhere(np.triu(sets)).tolist()
    work = f"Network-based statistic, 27 × 74 nodes, {relabellings:,} relabellings"
    return [
        speed_up(work, ours, "bctpy's `nbs_bct`", theirs, at_least=100),
        Measurement("Reading that array into a cohort, once", f"{reading / REPEATS:.2g} s", "", None),
    ]


def _files(folder: Path, specimens: int, nodes: int) -> list[str]:
    stack, groups = correlations(specimens, nodes)
    np.save(array := folder / f"of-{specimens}.npy", stack)
    (sheet := folder / f"groups-{specimens}.txt").write_text("\n".join(groups))
    return [str(array), str(sheet)]


def to_table(files: list[str]) -> None:
    cohort = add_cohort(None, list(map(Path, files)), DEFAULTS, silent)
    Engine(WHOLE_STORE).result(GroupDifferences().on(cohort)).table()


def large_cohort(specimens: int = SPECIMENS, nodes: int = NODES) -> list[Measurement]:
    script = "import sys; from benchmarks.cohorts import to_table; to_table(sys.argv[1:])"
    with tempfile.TemporaryDirectory() as folder:
        command = partial(walkscope_command, "cohort", "-o", folder)
        subprocess.run(command(*_files(Path(folder), 8, nodes)), env=environment(), check=True, capture_output=True)
        files = _files(Path(folder), specimens, nodes)
        seconds, peak = run_process([sys.executable, "-c", script, *files], environment())
        further, further_peak = run_process(command(*files), environment())
    work = f"{specimens} specimens of {nodes} nodes, from file to table"
    found = [
        Measurement(work, f"{seconds:.0f} s", "about a minute", seconds <= 75),
        Measurement("Then their edges both ways, nodes, figures and report", f"{further:.0f} s", "", None),
        memory("The peak of both", max(peak, further_peak), under_gb=2),
    ]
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
    return [*network_statistic(), *large_cohort()]

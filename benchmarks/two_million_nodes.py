"""File to animation, as above, for a Voronoi mesh of 2,000,000 nodes beside hvor. It takes minutes."""

from benchmarks.harness import Measurement, memory, slow_down
from benchmarks.peers import hvor
from benchmarks.precomputing import compile_kernels, file_to_animation
from walkscope.generators import voronoi

NODES = 2_000_000


def run() -> list[Measurement]:
    compile_kernels()
    usual = file_to_animation(hvor())[0]
    seconds, peak = file_to_animation(voronoi.hvor(NODES))
    work = f"{NODES:,} nodes, file to animation"
    return [slow_down(work, seconds, "hvor", usual, at_most=25), memory(f"{work}: peak memory", peak, under_gb=12)]

"""The whole default `walkscope add` of each shape, from its CSV file, in a new process.

The yardstick is that of hvor. The others are simulated, by `../shared/shapes.py`: proteins, with hubs and modules; the
15 nearest neighbours of cells; a tracing, which is a tree of long chains; and a complete matrix of correlations, whose
absolute values are taken. A run that had to compile a kernel is repeated. Each shape's last row has the steps that took
a second or more, and those that were left out as too much work to run unasked.
"""

import json
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import Measurement, memory, run_process, slow_down
from benchmarks.peers import eigsh_baseline, hvor
from benchmarks.precomputing import write_mesh
from benchmarks.serving import environment
from benchmarks.shapes import write_shape
from precompute.launch import walkscope_command
from walkscope.compiling import FIRST_USE

YARDSTICKS = {
    "proteins 250000": 1,
    "proteins 2500000": 2,
    "cells 100000": 2,
    "tracing 500000": 2,
    "correlations 3000": 1,
}


@dataclass(frozen=True)
class Added:
    seconds: float
    peak: int
    steps: dict[str, float]
    left_out: list[str]

    def profile(self) -> Measurement:
        slow = [f"{step} {seconds:.1f}" for step, seconds in self.steps.items() if seconds >= 1]
        rest = f"starting, reading and planning {self.seconds - sum(self.steps.values()):.1f}"
        left_out = f". Left out: {', '.join(self.left_out)}" if self.left_out else ""
        return Measurement("Its seconds", ", ".join([*slow, rest]) + left_out, "", None)


def add(arguments: Sequence[str], *, is_repeat: bool = False) -> Added:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "remarks")
        with log.open("w") as remarks:
            command = walkscope_command("add", *arguments, "--name", "shape")
            seconds, peak = run_process(command, environment(data=Path(folder, "data")), remarks)
        records = [json.loads(path.read_text("utf-8")) for path in Path(folder).glob("data/*/*/results/*/result.json")]
        said = log.read_text("utf-8")
    if FIRST_USE in " ".join(said.split()) and not is_repeat:
        return add(arguments, is_repeat=True)
    steps = sorted(((each["step"], each["seconds"]) for each in records if "step" in each), key=lambda step: -step[1])
    return Added(seconds, peak, dict(steps), re.findall(r"^Left out\. ([^:]+):", said, re.MULTILINE))


def run() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        mesh = add(write_mesh(hvor(), folder))
        rows = [
            slow_down("**hvor**", mesh.seconds, "`eigsh(S, k=100)`", eigsh_baseline()[0], at_most=0.2),
            memory("Its peak memory", mesh.peak, under_gb=2.5),
            mesh.profile(),
        ]
        for recipe, yardsticks in YARDSTICKS.items():
            added = add([str(write_shape(recipe, folder)), "--negative", "absolute"])
            rows += [
                slow_down(f"**{recipe}**", added.seconds, "hvor", mesh.seconds, at_most=yardsticks),
                memory("Its peak memory", added.peak, under_gb=2),
                added.profile(),
            ]
    return rows

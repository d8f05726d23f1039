"""30 visitors use `serve --hosted` on loopback for two minutes, while a job computes exact centralities of `conduit`.
Each opens one of six pages on `conduit`, animates a walk from a random node if that page is Walk, and reads for 5 to
15 s. The times are those of requests for panels. The load generator shares the machine."""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import psutil

from benchmarks.harness import Measurement
from benchmarks.serving import ANALYSIS_PAGES, Visitor, install, serving

VISITORS, SECONDS = 30, 120
STATE = {"dataset": "conduit"}


def browse(visitor: Visitor, seed: int, until: float) -> int:
    """Returns the number of animations."""
    chance, animations = random.Random(seed), 0
    time.sleep(chance.uniform(0, 10))
    while time.monotonic() < until:
        visitor.open(page := chance.choice(ANALYSIS_PAGES), STATE)
        if page == "walk":
            visitor.animate(STATE | {"start": str(chance.randrange(190_000))})
            animations += 1
        time.sleep(chance.uniform(5, 15))
    return animations


def web_memory(server: psutil.Popen) -> int:
    """Proportional set size, so that arrays which the web workers share count once."""
    total = 0
    for process in [server, *server.children()]:
        with suppress(psutil.Error):
            total += process.memory_full_info().pss if "worker" not in process.cmdline() else 0
    return total


def start_long_job(visitor: Visitor) -> None:
    step = {"name": "path-centralities", "parameters": {"exact": True}}
    action = {"name": "compute", "parameters": {"analysis": step, "datasets": ["conduit"]}}
    body: dict[str, Any] = {"state": {}, "arguments": {"action": action}}
    visitor.session.post(f"{visitor.address}/data/command/shell.start_job", json=body, timeout=60).raise_for_status()


def run() -> list[Measurement]:
    install("conduit")
    with serving("--hosted") as (address, server):
        for _ in range(8):  # each on a new connection, to warm every web worker
            idle = Visitor(address)
            for page in ANALYSIS_PAGES:
                idle.open(page, STATE)
            idle.animate(STATE)
        start_long_job(idle)
        visitors, until, memory = [Visitor(address) for _ in range(VISITORS)], time.monotonic() + SECONDS, []
        with ThreadPoolExecutor(VISITORS) as pool:
            animations = pool.map(browse, visitors, range(VISITORS), [until] * VISITORS)
            while time.monotonic() < until:
                time.sleep(2)
                memory.append(web_memory(server))
            job_ran = any(
                each.cpu_times().user > 20 for each in server.children(recursive=True) if "job" in each.cmdline()
            )

    seconds = [each for visitor in visitors for each in visitor.seconds]
    errors = [each for visitor in visitors for each in visitor.errors]
    median, slow = statistics.median(idle.seconds), statistics.quantiles(seconds, n=20)[-1]
    quarter = len(memory) // 4
    early, late = statistics.median(memory[quarter : 2 * quarter]), statistics.median(memory[-quarter:])
    work = f"{len(seconds):,} panels and {sum(animations)} animations, {'with' if job_ran else 'WITHOUT'} a job running"
    ratio = f"{slow / median:.1f}× ({1000 * slow:.0f} ms against {1000 * median:.1f} ms)"
    growth = f"{early / 1e9:.2f} GB, then {late / 1e9:.2f} GB"
    return [
        Measurement(work, f"{len(errors)} errors {' '.join(set(errors))}".strip(), "no error", job_ran and not errors),
        Measurement(
            "95th percentile of stored-result requests", ratio, "under 10× the idle median", slow < 10 * median
        ),
        Measurement("web memory in the second and the last quarter", growth, "flat: within 10%", late < 1.1 * early),
    ]

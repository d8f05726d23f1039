"""What every benchmark uses to time work and to report it."""

import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TextIO, TypeVar

import psutil

Value = TypeVar("Value")


@dataclass(frozen=True)
class Measurement:
    work: str
    measured: str
    target: str
    met: bool | None
    """None for a figure that is recorded without a target."""


def timed(work: Callable[[], Value], *, repeats: int = 1) -> tuple[float, Value]:
    """The least wall time over the repeats, and the work's value. Compile kernels before calling this."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        value = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), value


def speed_up(work: str, ours: float, peer: str, theirs: float, *, at_least: float) -> Measurement:
    measured = f"{theirs / ours:,.1f}× faster ({ours:.3g} s against {theirs:.3g} s)"
    return Measurement(work, measured, f"{at_least:g}× faster than {peer}", theirs / ours >= at_least)


def slow_down(work: str, ours: float, peer: str, theirs: float, *, at_most: float) -> Measurement:
    measured = f"{ours / theirs:.2f}× ({ours:.3g} s against {theirs:.3g} s)"
    return Measurement(work, measured, f"at most {at_most:g}× the time of {peer}", ours / theirs <= at_most)


def memory(work: str, peak_bytes: float, *, under_gb: float) -> Measurement:
    return Measurement(work, f"{peak_bytes / 1e9:.2f} GB", f"under {under_gb:g} GB", peak_bytes < under_gb * 1e9)


def run_process(
    command: Sequence[str], env: Mapping[str, str] | None = None, stderr: TextIO | None = None
) -> tuple[float, int]:
    """The wall time and the peak resident bytes, sampled every 20 ms, of a command and its children."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=stderr)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak

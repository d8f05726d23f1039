"""`python -m benchmarks [NAME...]` runs the benchmarks, and writes their rows into docs/performance.md."""

import importlib
import importlib.metadata
import platform
import re
import sys
import time
import traceback
from pathlib import Path

import psutil
from threadpoolctl import threadpool_info

from benchmarks.harness import Measurement
from walkscope.settings import settings

PAGE = Path(__file__).resolve().parents[1] / "docs" / "performance.md"
PACKAGES = ("numpy", "scipy", "numba", "igraph", "networkx", "pandas", "plotly")


def benchmark_names() -> list[str]:
    paths = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return [path.stem for path in paths if "\ndef run() -> list[Measurement]" in path.read_text("utf-8")]


def hardware() -> str:
    importlib.import_module("numpy")
    cpu_info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpu_info.read_text()) if cpu_info.exists() else None
    blas = {f"{pool['internal_api']} for {pool.get('architecture')}" for pool in threadpool_info()}
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in PACKAGES)
    return (
        f"{settings().threads} cores of {model[1] if model else platform.processor()}, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, no GPU; Python {platform.python_version()}, {versions}; "
        f"{', '.join(sorted(blas))}."
    )


def table(method: str, measurements: list[Measurement]) -> str:
    verdicts = {True: "met", False: "**missed**", None: ""}
    rows = [f"| {each.work} | {each.measured} | {each.target} | {verdicts[each.met]} |" for each in measurements]
    return "\n".join([method, "", "| work | measured | target | |", "|---|---|---|---|", *rows])


def write(name: str, text: str) -> None:
    """Replace what stands between this name's two markers, or else add it at the end."""
    start, end = f"<!-- {name} -->\n", f"\n<!-- /{name} -->"
    before, found, rest = PAGE.read_text("utf-8").partition(start)
    after = rest.partition(end)[2] if found else "\n"
    heading = "" if found else f"\n## {name.replace('_', ' ').capitalize()}\n\n"
    PAGE.write_text(before + heading + start + text + end + after, "utf-8")


def main(names: list[str]) -> None:
    if unknown := set(names) - set(benchmark_names()):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. There are: {', '.join(benchmark_names())}.")
    write("hardware", hardware())
    failed = []
    for name in names or benchmark_names():
        print(f"{time.strftime('%X')} {name}", flush=True)
        try:
            module = importlib.import_module(f"benchmarks.{name}")
            text = table((module.__doc__ or "").strip(), module.run())
        except Exception:  # the others take an hour, and need not be lost
            traceback.print_exc()
            failed.append(name)
        else:
            print(text, end="\n\n", flush=True)
            write(name, text)
    if failed:
        sys.exit(f"These failed, and keep their old tables: {', '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:])

"""A dashboard on loopback with real datasets in it, and a visitor who uses it as a browser would."""

import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import psutil
import requests

from benchmarks.client import panel_request, values_under
from precompute.launch import walkscope_command

ANALYSIS_PAGES = ("overview", "walk", "communities", "centralities", "links", "motifs")
_DATA = tempfile.TemporaryDirectory(prefix="walkscope-benchmark-")


def environment(**settings: object) -> dict[str, str]:
    chosen = {"data": _DATA.name, "demos": 0, **settings}
    return os.environ | {f"WALKSCOPE_{name.upper()}": str(value) for name, value in chosen.items()}


@cache
def install(entry: str) -> None:
    subprocess.run(walkscope_command("get", entry), env=environment(), check=True, capture_output=True)


@contextmanager
def serving(*flags: str, **settings: object) -> Iterator[tuple[str, psutil.Popen]]:
    """The address that the dashboard prints, once it answers, and its process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = walkscope_command("serve", "--port", str(port), *flags)
    log = Path(_DATA.name, f"server-{port}.log")
    with log.open("w") as file:
        server = psutil.Popen(command, env=environment(**settings), stderr=file)
    try:
        while not (printed := re.search(r"Walkscope is at (\S+?),?\s", log.read_text())):
            if server.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.02)
        requests.get(printed[1], timeout=60).raise_for_status()
        yield printed[1], server
    finally:
        server.terminate()
        server.wait()


@dataclass
class Visitor:
    address: str
    session: requests.Session = field(default_factory=requests.Session)
    seconds: list[float] = field(default_factory=list)
    """Of each request for a panel."""
    errors: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.address, _, key = self.address.partition("?key=")
        self.address, self.session.params = self.address.rstrip("/"), {"key": key or None}

    def open(self, page: str, state: Mapping[str, str]) -> None:
        """Ask for every panel of a page."""
        waiting = [f"{page}.body", "shell.picker"]
        while waiting:
            name, start = waiting.pop(), time.perf_counter()
            request = panel_request(name, {**state, "page": page})
            response = self.session.post(f"{self.address}/_dash-update-component", json=request, timeout=60)
            self.seconds.append(time.perf_counter() - start)
            if not response.ok or b"notice-error" in response.content:
                self.errors.append(f"{name}: {response.status_code}")
            elif b"data-panel" in response.content:
                waiting += values_under("data-panel", response.json())

    def animate(self, state: Mapping[str, str]) -> None:
        with self.session.get(f"{self.address}/data/walk/frames", params=state, stream=True, timeout=120) as response:
            pieces = response.iter_content(2**20)
            if not response.ok or any(b'"error"' in piece[-400:] for piece in pieces):
                self.errors.append(f"frames: {response.status_code}")

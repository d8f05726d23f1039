"""Starting other Walkscope processes."""

import logging
import os
import subprocess
import sys
import threading
from pathlib import Path

import walkscope


def walkscope_command(*arguments: str) -> list[str]:
    """A command line that runs this very installation, whatever lies in the working folder."""
    home = str(Path(walkscope.__file__).resolve().parents[1])
    if Path(home, "app.py").is_file() and home not in (paths := os.environ.get("PYTHONPATH", "")).split(os.pathsep):
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [home, paths]))  # a checkout need not be installed
    return [sys.executable, "-P", "-m", "walkscope", *arguments]


def start_worker(*options: str) -> subprocess.Popen[bytes]:
    """A worker that stops when this process ends, however it ends."""
    return subprocess.Popen(walkscope_command("worker", "--with-parent", *options), stdin=subprocess.PIPE)


def start_passing_worker() -> None:
    """One that also stops when no job is left."""
    threading.Thread(target=start_worker("--until-idle").wait, daemon=True).start()


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("walkscope").setLevel(logging.INFO)

import os
import subprocess
from pathlib import Path

import pytest

from precompute.cli import main
from tests.harness import (
    PATIENCE_SECONDS,
    free_port,
    is_listening,
    launch_browser,
    program,
    skip_outside_ci,
    wait_until,
)

pytest_plugins = ["tests.pictures"]
SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_configure():
    # Tests run in several processes, whose idle BLAS threads would spin against each other.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # They also start many more, each of which would compile the source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def shared():
    """The folder of real files."""
    if not SHARED_DATA.is_dir():
        skip_outside_ci("the real files in ../shared/data are absent")
    return SHARED_DATA


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 3)
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return launch_browser(playwright)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test touches the user's own data."""
    monkeypatch.setenv("WALKSCOPE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def walkscope(capsysbinary):
    """Runs a command line in this process, and returns its output or remarks. A refusal raises SystemExit."""

    def run(*arguments, remarks=False):
        capsysbinary.readouterr()
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            if stop.code:
                raise
        written = capsysbinary.readouterr()
        return (written.err if remarks else written.out).decode()

    return run


@pytest.fixture
def redis_url(tmp_path):
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        wait_until(lambda: is_listening(port), "Redis")
        yield f"redis://127.0.0.1:{port}/0"
        server.terminate()

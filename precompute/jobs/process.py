"""The fresh process that runs one job. It reads the job's id on stdin, and reports in JSON lines on stdout."""

import ctypes
import json
import logging
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from pydantic import ValidationError

from precompute.action import Action
from precompute.cluster import on_cluster
from precompute.entry import catalogue
from precompute.imports import import_put_off
from precompute.jobs.record import read_job
from walkscope.analysis import Engine
from walkscope.compiling import on_first_use
from walkscope.errors import WalkscopeError, explain
from walkscope.progress import Progress
from walkscope.settings import serving_visitor, settings
from walkscope.store import disk
from walkscope.store.access import Store

OUT_OF_MEMORY = "The job ran out of memory. Try a smaller network or smaller parameters, or a machine with more memory."
PR_SET_PDEATHSIG = 1


class Reporter:
    def __init__(self, channel: IO[str]) -> None:
        self._channel = channel
        self._last_progress = 0.0

    def send(self, **fields: Any) -> None:
        self._channel.write(json.dumps(fields) + "\n")  # in one piece, since any thread may report
        self._channel.flush()

    def stage(self, title: str) -> Progress:
        self.send(stage=title)
        return self._progress

    def _progress(self, fraction: float) -> None:
        if fraction >= 1 or time.monotonic() - self._last_progress > 0.1:
            self._last_progress = time.monotonic()
            self.send(progress=float(fraction))


def run() -> None:
    reporter = Reporter(os.fdopen(os.dup(sys.stdout.fileno()), "w"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what libraries print must not mix with the reports
    job = read_job(_await_id())
    if job is None:
        return
    _exit_with_worker()
    store = Store(job.visitor, job.shares)
    serving_visitor.set(not store.is_administrator)
    if hasattr(os, "nice"):  # pages go before jobs, and users' jobs before demos
        os.nice(19 if job.lane == "demos" else 12)
    try:
        with on_cluster(settings().scheduler), on_first_use(lambda: reporter.send(is_first_use=True)):
            reporter.send(state="done", outcome=Action.parse(job.action).perform(Engine(store, reporter.stage)))
    except WalkscopeError as error:
        reporter.send(state="failed", reason=str(error))
    except ValidationError as error:
        reporter.send(state="failed", reason=explain(error))
    except MemoryError:
        reporter.send(state="failed", reason=OUT_OF_MEMORY)
    except Exception as error:
        if all((disk.folder("datasets") / each).exists() for each in job.datasets):  # else its files went from under it
            logging.exception("Job %s crashed", job.id)
        reporter.send(state="failed", reason=f"The job crashed ({type(error).__name__}). The log has the details.")
    os._exit(0)  # without waiting for threads that a failed loop left behind


def _await_id() -> str:
    """The slow imports are done while no job waits."""
    with ThreadPoolExecutor(1) as reader:
        line = reader.submit(sys.stdin.readline)
        Action.kinds(), catalogue()
        import_put_off(until=line.done)
        return line.result().strip()


def _exit_with_worker() -> None:
    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":  # the thread cannot run while igraph holds the interpreter
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

"""The worker: it takes jobs from the queue, requeues those whose worker died, and tidies the data folder."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from precompute.entry import Get, demos
from precompute.jobs import queue
from precompute.jobs.record import Job, Lane, active_jobs, all_jobs, editing, read_job
from precompute.jobs.supervisor import JobProcess
from precompute.uploads import discard_abandoned
from walkscope.errors import NotFoundError
from walkscope.settings import settings
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE, remove_expired

log = logging.getLogger("walkscope.jobs")
MAX_REQUEUES = 2
KEEP_RECORDS_SECONDS = 86_400


def queue_demos() -> bool:
    """At the first start only, queue the datasets that need no download. Returns whether this was that start."""
    started_before = disk.folder() / "started"
    with disk.lock("first-start"):
        if started_before.exists() or not settings().demos:
            return False
        for name in demos():
            queue.submit(WHOLE_STORE, Get(entry=name), lane="demos")
        started_before.touch()
        return True


class Worker:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._warm_slot_is_busy = False
        self._pulse = disk.folder("workers") / disk.new_id()

    def run(self, *, until_idle: bool = False, with_parent: bool = False) -> None:
        for stop_signal in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop_signal, lambda *_: self._stopping.set())
        if with_parent:
            threading.Thread(target=self._stop_when_stdin_closes, daemon=True).start()
        self._pulse.touch()
        queue_demos()
        # Demo builds have a slot of their own, so that no user's job waits for one.
        lanes: list[tuple[Lane, bool]] = [("users", slot == 0) for slot in range(settings().job_slots)]
        threads = [threading.Thread(target=self._serve, args=lane) for lane in [*lanes, ("demos", False)]]
        threads.append(threading.Thread(target=self._repeat, args=(_tidy, 60)))
        threads.append(threading.Thread(target=self._repeat, args=(self._watch, 1)))
        for thread in threads:
            thread.start()
        log.info("A worker is ready")
        while not self._stopping.wait(1):
            if until_idle and not active_jobs():
                self._stopping.set()
        for thread in threads:
            thread.join()
        self._pulse.unlink(missing_ok=True)

    def _stop_when_stdin_closes(self) -> None:
        os.read(sys.stdin.fileno(), 1)
        self._stopping.set()

    def _repeat(self, chore: Callable[[], object], seconds: float) -> None:
        is_failing = False
        while not self._stopping.is_set():
            try:
                chore()
                is_failing = False
            except Exception:  # a full disk or a lost Redis must not end the worker, nor flood its log
                if not is_failing:
                    log.exception("The worker will keep trying")
                is_failing = True
                self._stopping.wait(2)
            self._stopping.wait(seconds)

    def _serve(self, lane: Lane, keeps_spare: bool) -> None:
        spare: JobProcess | None = None

        def take_one() -> None:
            nonlocal spare
            if spare and not spare.is_alive:
                spare = None
            if keeps_spare:
                spare = spare or JobProcess()
            elif lane == "users" and not self._warm_slot_is_busy:
                return
            job_id = queue.dequeue(lane)
            if keeps_spare:
                self._warm_slot_is_busy = job_id is not None
            if job_id:
                spare = spare or JobProcess()
                with suppress(NotFoundError):
                    if spare.supervise(job_id, self._stopping):
                        spare = None

        self._repeat(take_one, 0.1 if lane == "users" else 1)
        if spare:
            spare.kill()

    def _watch(self) -> None:
        self._pulse.touch()
        for job in active_jobs():
            silence = time.time() - job.heartbeat
            if job.state == "running" and silence > settings().job_stale_seconds:
                requeue(job)
            elif job.state == "queued" and silence > 2 and queue.queue(job.lane).queue_size() == 0:
                queue.enqueue(job)  # the queue lost it; a second copy would fail to claim it


def _tidy_records() -> None:
    for job in all_jobs():
        silence = time.time() - job.heartbeat
        if job.is_active:
            job.mark_active()  # the mark may have been lost, or the record be older than marks are
        elif silence > KEEP_RECORDS_SECONDS or (silence > 60 and _is_orphan(job)):
            with disk.lock("jobs"):
                if read_job(job.id) == job:  # else it has just been asked for again
                    job.forget()


def _is_orphan(job: Job) -> bool:
    """A record may quote a file, so it goes when its datasets have gone."""
    return bool(job.datasets) and not any((disk.folder("datasets") / each).exists() for each in job.datasets)


def requeue(seen: Job) -> None:
    with editing(seen.id) as job:
        if job != seen:
            return
        job.interruptions += 1
        job.state = "queued" if job.interruptions <= MAX_REQUEUES else "failed"
        if job.state == "failed":
            job.reason = f"Its worker stopped {job.interruptions} times while running it."
    log.warning("Job %s lost its worker, and is %s", job.id, job.state)
    if job.state == "queued":
        queue.enqueue(job)


def _tidy() -> None:
    _tidy_records()
    for dataset in remove_expired(time.time()):
        log.info("Upload %s expired", dataset.id)
    discard_abandoned()
    disk.remove_abandoned_staging()
    for pulse in disk.folder("workers").iterdir():
        with suppress(FileNotFoundError):
            if time.time() - pulse.stat().st_mtime > KEEP_RECORDS_SECONDS:
                pulse.unlink()

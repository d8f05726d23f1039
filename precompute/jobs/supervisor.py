"""Running one job in its own process, within its limits, and keeping its record true."""

import json
import logging
import os
import signal
import subprocess
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from precompute.jobs.process import OUT_OF_MEMORY
from precompute.jobs.queue import discard_unread, enqueue
from precompute.jobs.record import Job, editing
from precompute.launch import walkscope_command
from walkscope.settings import Settings, settings
from walkscope.store import disk
from walkscope.store.dataset import ADMINISTRATOR

log = logging.getLogger("walkscope.jobs")
TICK_SECONDS = 0.25


class JobProcess:
    """Started before there is a job for it, so that its imports are done when one comes."""

    def __init__(self) -> None:
        # Its own group keeps Ctrl+C from it. Its own session would also make Linux ignore its lower priority.
        self._process = psutil.Popen(
            walkscope_command("job"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            **({"process_group": 0} if os.name == "posix" else {}),
        )
        self._reports: SimpleQueue[dict[str, Any]] = SimpleQueue()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        with suppress(psutil.Error):
            for each in [*self._process.children(recursive=True), self._process]:
                each.kill()
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()

    def supervise(self, job_id: str, stopping: threading.Event) -> bool:
        """Run the job to its end. False if it was no longer to be had, which leaves this process unused."""
        with editing(job_id) as job:
            if job.state != "queued":
                return False
            job.state, job.claim, job.pid, job.stages = "running", disk.new_id(), self._process.pid, []
        log.info("Job %s (%s) started", job.id, job.action["name"])
        started = time.monotonic()
        try:
            with suppress(OSError):  # a process that has died is reported as a crash below
                print(job.id, file=self._process.stdin, flush=True)
            threading.Thread(target=self._read_reports, daemon=True).start()
            job = self._follow(job, started, stopping)
        finally:
            self.kill()
        log.info("Job %s is %s after %.1f s. %s", job.id, job.state, time.monotonic() - started, job.reason)
        if job.state == "queued":
            enqueue(job)
        discard_unread(job)
        return True

    def _follow(self, claimed: Job, started: float, stopping: threading.Event) -> Job:
        limits = settings() if claimed.visitor == ADMINISTRATOR else settings().for_visitors()
        while True:
            reports = self._new_reports()
            with editing(claimed.id) as job:
                if (job.state, job.claim) != ("running", claimed.claim):
                    return job
                job.heartbeat = time.time()
                for report in reports:
                    _apply(report, job)
                if job.is_active and (reason := self._past_limit(limits, time.monotonic() - started)):
                    job.state, job.reason = "failed", reason
                if job.is_active and stopping.is_set():
                    job.state = "queued"
                if job.state != "running":
                    return job

    def _new_reports(self) -> list[dict[str, Any]]:
        reports: list[dict[str, Any]] = []
        deadline = time.monotonic() + TICK_SECONDS
        with suppress(Empty):
            while not reports or "state" not in reports[-1]:
                reports.append(self._reports.get(timeout=max(deadline - time.monotonic(), 0)))
        return reports

    def _read_reports(self) -> None:
        with self._process.stdout as lines, suppress(ValueError):
            for line in lines:
                self._reports.put(json.loads(line))
        status = self._process.wait()
        killed = status == -getattr(signal, "SIGKILL", 9)
        reason = "The system killed the job, most likely for lack of memory." if killed else "The job crashed."
        self._reports.put({"state": "failed", "reason": f"{reason} (exit status {int(status or 0)})"})

    def _past_limit(self, limits: Settings, seconds: float) -> str | None:
        if limits.job_seconds and seconds > limits.job_seconds:
            return f"The job was stopped at the time limit of {limits.job_seconds:g} s. Its finished steps are kept."
        with suppress(psutil.Error):
            memory = self._process.memory_info()
            if limits.job_bytes and memory.rss - getattr(memory, "shared", 0) > limits.job_bytes:
                return f"{OUT_OF_MEMORY} The limit is {limits.job_bytes.human_readable(True, ' ')}."
        return None


def _apply(report: dict[str, Any], job: Job) -> None:
    if "stage" in report:
        job.stages, job.progress = [*job.stages, report["stage"]], 0.0
    else:
        for name, value in report.items():
            setattr(job, name, value)

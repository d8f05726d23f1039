"""Asking for jobs, finding them and cancelling them. The queue itself carries nothing but ids."""

import json
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from precompute.action import Action
from precompute.jobs.record import Job, Lane, active_jobs, all_jobs, editing, read_job
from precompute.uploads import discard_loose
from walkscope.errors import LimitError, NotAllowedError, WalkscopeError, import_extra
from walkscope.settings import settings
from walkscope.store import disk
from walkscope.store.access import Store
from walkscope.store.dataset import ADMINISTRATOR
from walkscope.store.result import digest

if TYPE_CHECKING:
    from huey.storage import BaseStorage

WORKER_SILENCE_SECONDS = 10


class NoSlotError(LimitError):
    """As many jobs are under way as may be."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Try again when one has ended.")
        self.cause = cause


def queue(lane: Lane) -> "BaseStorage":
    return _storage(lane, settings().redis_url, disk.folder())


@cache
def _storage(lane: Lane, redis_url: str, data: Path) -> "BaseStorage":
    from huey import RedisHuey, SqliteHuey

    if redis_url:
        import_extra("redis", "cluster")
        return RedisHuey(f"walkscope{lane}", url=redis_url, blocking=False, results=False).storage
    with disk.lock("queue"):  # SQLite does not wait for a second process that is creating the same file
        return SqliteHuey(lane, filename=str(data / "queue.sqlite"), timeout=30, results=False).storage


def enqueue(job: Job) -> None:
    queue(job.lane).enqueue(json.dumps(job.id).encode())


def dequeue(lane: Lane) -> str | None:
    message = queue(lane).dequeue()
    return None if message is None else str(json.loads(message))


def job_id(store: Store, action: Action) -> str:
    """Equal requests on the same data have one id."""
    manifests = [store.open(each).manifest for each in action.dataset_ids()]
    data = [(manifest.graph, manifest.node_table, manifest.files) for manifest in manifests]
    return digest([action.describe(), data, action.is_shared or store.visitor])


def find(store: Store, action: Action) -> Job | None:
    return read_job(job_id(store, action))


def submit(store: Store, action: Action, *, lane: Lane = "users") -> Job:
    """Queue the action, or join the job that is doing it already."""
    datasets = action.check(store)
    with disk.lock("jobs"):
        job = find(store, action)
        if job and job.is_active:
            job.waiting = list(dict.fromkeys([*job.waiting, store.visitor]))
            if job.state == "queued" and lane == "users":
                job.lane = lane
        else:
            store.check_room()
            if cause := why_no_slot(store):
                raise NoSlotError(cause)
            job = Job(
                id=job_id(store, action),
                action=action.describe(),
                label=action.label(),
                visitor=store.visitor,
                shares=list(store.shares),
                waiting=[store.visitor],
                datasets=[dataset.id for dataset in datasets],
                lane=lane,
            )
        job.save()
    if job.state == "queued":
        enqueue(job)
    return job


def can_see(store: Store, job: Job) -> bool:
    if store.is_administrator or store.visitor in job.waiting:
        return True
    with suppress(WalkscopeError, ValueError):
        return Action.parse(job.action).is_shared and all(store.open(each) for each in job.datasets)
    return False


def can_cancel(store: Store, job: Job) -> bool:
    return job.is_active and (store.is_administrator or store.visitor in job.waiting)


def cancel(store: Store, job_id: str) -> None:
    """Stop waiting for a job. Its worker ends its process once nobody waits."""
    with editing(job_id) as job:
        if not job.is_active:
            return
        if not can_cancel(store, job):
            raise NotAllowedError("Only those who asked for a job can cancel it.")
        job.waiting = [] if store.is_administrator else [each for each in job.waiting if each != store.visitor]
        if not job.waiting:
            job.state = "cancelled"
    discard_unread(job)


def discard_unread(job: Job) -> None:
    """The uploads that a job was to take in, once it is known that it will not."""
    if job.state in ("failed", "cancelled"):
        discard_loose(Store(job.visitor), job.datasets)


def jobs_of(store: Store) -> list[Job]:
    """The jobs that this visitor is waiting for, or started."""
    return [job for job in all_jobs() if store.is_administrator or store.visitor in (job.visitor, *job.waiting)]


def worker_is_running() -> bool:
    with suppress(FileNotFoundError):
        return any(
            time.time() - path.stat().st_mtime < WORKER_SILENCE_SECONDS for path in disk.folder("workers").iterdir()
        )
    return False


def why_no_slot(store: Store) -> str | None:
    if store.is_administrator:
        return None
    active = [job for job in active_jobs() if job.visitor != ADMINISTRATOR]
    if (own := sum(job.visitor == store.visitor for job in active)) >= settings().visitor_jobs:
        return f"You have as many jobs under way as a visitor may: {own}."
    return "This server's queue is full." if len(active) >= settings().total_jobs else None

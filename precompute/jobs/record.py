"""A job's record in the data folder: the only truth about it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, Field

from walkscope.errors import NotFoundError
from walkscope.store import disk

Lane = Literal["users", "demos"]


class Job(BaseModel):
    id: str
    action: dict[str, Any]
    label: str
    visitor: str
    """Whose view of the store, and whose limits, it runs with."""
    shares: list[str] = []
    waiting: list[str]
    """The visitors who asked for it. It is cancelled when the last of them cancels."""
    datasets: list[str]
    lane: Lane = "users"
    state: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    stages: list[str] = []
    """The titles of the pieces of work so far; `progress` is that of the last."""
    progress: float = 0.0
    is_first_use: bool = False
    """Whether it has had to compile a kernel."""
    reason: str = ""
    outcome: Any = None
    claim: str | None = None
    pid: int | None = None
    interruptions: int = 0
    created: float = Field(default_factory=time.time)
    heartbeat: float = Field(default_factory=time.time)

    @property
    def is_active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def stage(self) -> str:
        return self.stages[-1] if self.stages else self.label

    def save(self) -> None:
        self.heartbeat = time.time()
        if self.is_active:
            self.mark_active()
        disk.replace_text(disk.folder("jobs") / f"{self.id}.json", self.model_dump_json())
        if not self.is_active:
            (disk.folder("active-jobs") / self.id).unlink(missing_ok=True)

    def mark_active(self) -> None:
        """The marks are an index, so that finding the jobs under way does not read every old record."""
        (disk.folder("active-jobs") / self.id).touch()

    def forget(self) -> None:
        for path in (disk.folder("active-jobs") / self.id, disk.folder("jobs") / f"{self.id}.json"):
            disk.patiently(partial(path.unlink, missing_ok=True))


def read_job(job_id: str) -> Job | None:
    with suppress(OSError, ValueError):
        if disk.is_id(job_id):
            return Job.model_validate_json(disk.patiently((disk.folder("jobs") / f"{job_id}.json").read_bytes))
    return None


def all_jobs() -> list[Job]:
    return _listed_in("jobs")


def active_jobs() -> list[Job]:
    return [job for job in _listed_in("active-jobs") if job.is_active]


def _listed_in(folder: str) -> list[Job]:
    found = (read_job(path.stem) for path in disk.folder(folder).iterdir())
    return sorted((job for job in found if job), key=lambda job: job.created)


@contextmanager
def editing(job_id: str) -> Iterator[Job]:
    """Read, change and save a record as one atomic act."""
    with disk.lock("jobs"):
        if (job := read_job(job_id)) is None:
            raise NotFoundError("There is no such job.")
        before = job.model_copy(deep=True)
        yield job
        if job != before:
            job.save()

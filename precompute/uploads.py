"""Uploads that nothing has taken in. No page lists them, so they must not stay to use up a visitor's room."""

import time
from collections.abc import Collection

from precompute.jobs.record import active_jobs
from walkscope.store.access import WHOLE_STORE, Store
from walkscope.store.dataset import Dataset
from walkscope.store.folders import remove_dataset

ABANDONED_SECONDS = 3600


def loose_uploads(store: Store) -> list[Dataset]:
    """The visitor's files that belong to no dataset, and have been given no role."""
    files = [each for each in store.everything() if each.manifest.kind == "file" and store.can_change(each)]
    return [each for each in files if not (each.manifest.parent or each.manifest.role)]


def discard(ids: Collection[str]) -> None:
    """Remove these uploads, but none that a job is still to read."""
    if ids:
        for unwanted in set(ids) - {each for job in active_jobs() for each in job.datasets}:
            remove_dataset(unwanted)


def discard_loose(store: Store, ids: Collection[str]) -> None:
    discard([each.id for each in loose_uploads(store) if each.id in ids])


def discard_abandoned() -> None:
    """Those whose browser went away before it said what they were for."""
    loose = loose_uploads(WHOLE_STORE)
    discard([each.id for each in loose if time.time() - each.manifest.created > ABANDONED_SECONDS])

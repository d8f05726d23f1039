"""The page, and what its three stages share."""

from pages.kit.addresses import link
from pages.kit.page import Page, Reply
from pages.kit.visit import Visit
from precompute.jobs import queue
from walkscope.store.dataset import Dataset

page = Page(
    "/upload", "Upload", "Bring your own network, check how it is read, and shape it.", order=30, uses_dataset=False
)


def own_dataset(visit: Visit) -> Dataset:
    """The dataset that the page is about. It is not the picker's, which an unfinished import must not replace."""
    dataset = visit.store.open(visit.get("upload") or "")
    visit.store.check_can_change(dataset)
    return dataset


def watched_dataset(visit: Visit) -> Dataset:
    """The same, for a panel that changes with each job on it."""
    visit.watch_jobs_on(visit.get("upload"))
    return own_dataset(visit)


def address(dataset: Dataset, **state: object) -> str:
    return link("/upload", upload=dataset.id, **state)


def cancel_jobs(visit: Visit, dataset: Dataset, *names: str, apart_from: str | None = None) -> None:
    """Those with these action names, or else all."""
    for job in visit.jobs:
        is_meant = dataset.id in job.datasets and job.id != apart_from and (not names or job.action["name"] in names)
        if is_meant and queue.can_cancel(visit.store, job):
            queue.cancel(visit.store, job.id)


@page.command
def delete(visit: Visit) -> Reply:
    dataset = own_dataset(visit)
    cancel_jobs(visit, dataset)
    visit.store.remove(dataset)
    forgotten = {"dataset": None} if visit.get("dataset") == dataset.id else {}
    return Reply({"upload": None, **forgotten}, f"Deleted “{dataset.name}”.", goto=link("/upload"))

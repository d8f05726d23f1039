"""Keeping uploaded annotations and labels with a dataset."""

from pages.kit.controls import ENCODINGS, Choice
from pages.kit.visit import Visit
from precompute.action import Compute
from precompute.jobs import queue
from walkscope.analysis import NotComputed
from walkscope.annotations.analyses import ROLE, annotation_reading
from walkscope.errors import WalkscopeError
from walkscope.store.dataset import Dataset

SAVED_AS = Choice("saved-as", "Encoding of the next file", ENCODINGS)


def attach(visit: Visit, upload: str, role: str) -> Dataset:
    """With the encoding that is chosen for it."""
    file = visit.store.attach(visit.store.open(upload), visit.dataset, role)
    return visit.store.update(file, options={"encoding": SAVED_AS(visit)})


def attach_annotations(visit: Visit, uploads: list[str]) -> str:
    """Say what the files gave. Small ones are read at once, and are not kept if one cannot be used."""
    store, files = visit.store, [attach(visit, upload, ROLE) for upload in uploads]
    try:
        analysis = annotation_reading(store, visit.dataset)
        Compute.of(analysis).check(store)
        return " ".join(visit.engine.result(analysis, only_quick=True).value.reports[-len(files) :])
    except NotComputed:
        queue.submit(store, Compute.of(analysis))
        return "The annotations are being read in the background."
    except WalkscopeError:
        for file in files:
            store.remove(file)
        raise

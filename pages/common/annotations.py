"""Keeping uploaded annotations and labels with a dataset."""

from pages.kit.visit import Visit
from precompute.action import Compute
from precompute.jobs import queue
from walkscope.analysis import NotComputed
from walkscope.annotations.analyses import ROLE, annotation_reading
from walkscope.errors import WalkscopeError


def attach_annotations(visit: Visit, uploads: list[str]) -> str:
    """Say what the files gave. Small ones are read at once, and are not kept if one cannot be used."""
    store, files = visit.store, [visit.store.open(upload) for upload in uploads]
    for file in files:
        store.attach(file, visit.dataset, ROLE)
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

"""The network that stands for a cohort, on its card and in its 3D views. It is kept as a dataset that belongs to it."""

from typing import Any

from walkscope.cohorts.measuring import TOP_DENSITY, counted_part
from walkscope.cohorts.shared_nodes import mean_network
from walkscope.cohorts.specimens import Specimens
from walkscope.cohorts.storage import specimens_of
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.store.folders import remove_dataset
from walkscope.store.memory import MemoryDataset, MemoryStore
from walkscope.store.result import digest

PICTURE = "picture"


def stored_picture(store: Store, cohort: Dataset) -> Dataset | None:
    stamp = _stamp(cohort)
    return next((each for each in store.attachments(cohort, PICTURE) if each.manifest.options == stamp), None)


def picture_of(store: Store, cohort: Dataset) -> Dataset:
    """Made first, unless it is up to date."""
    if found := stored_picture(store, cohort):
        return found
    network, manifest = _picture_network(specimens_of(cohort)), cohort.manifest
    fields: dict[str, Any] = {"parent": cohort.id, "role": PICTURE, "options": _stamp(cohort)}
    if isinstance(store, MemoryStore):
        return store.hold(MemoryDataset.of(network, cohort.name, **fields))
    owner = Store(manifest.owner)  # whoever first looks at it, it is the cohort's, and as private or as public
    with store.lock(f"cohort-{cohort.id}"):
        if found := stored_picture(store, cohort):
            return found
        for outdated in owner.attachments(cohort, PICTURE):
            remove_dataset(outdated.id)
        picture = owner.create(cohort.name, network=network, simulated=manifest.simulated, **fields)
        return owner.update(picture, expires=manifest.expires, public=manifest.public)


def _stamp(cohort: Dataset) -> dict[str, str]:
    compared = [each.source for each in specimens_of(cohort).usable if each.group]
    return {"of": digest([cohort.manifest.graph, compared])}


def _picture_network(specimens: Specimens) -> Network:
    """The shared nodes with the strongest of their mean edges; or else the first specimen."""
    try:
        mean = mean_network(specimens, None)
    except InputError:
        return specimens.network(specimens.usable[0].source)
    return counted_part(mean, mean.arcs.nnz > TOP_DENSITY * mean.n_nodes**2)

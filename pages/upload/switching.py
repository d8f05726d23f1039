"""Turning a wrong first guess round: a recording that was taken for a network, and the reverse."""

from pages.kit.addresses import link
from pages.kit.page import Children, Reply
from pages.kit.parts import note, row
from pages.kit.visit import Visit
from pages.upload.common import cancel_jobs, own_dataset, page
from pages.upload.recordings import ROLE, chosen_recordings
from pages.upload.start import begin_network
from walkscope.errors import InputError
from walkscope.store.dataset import Dataset

EITHER_KIND = (".csv", ".tsv", ".txt", ".xlsx", ".npy", ".mat", ".gz", ".zip")


def offer_of_recording(dataset: Dataset) -> Children:
    if dataset.is_read or not dataset.file("network").name.lower().endswith(EITHER_KIND):
        return None
    return row(note("Are these signals over time, such as EEG?"), read_as_recording.button("It is a recording"))


@page.panel
def offer_of_network(visit: Visit) -> Children:
    files = chosen_recordings(visit)
    if len(files) > 2 or not all(each.name.lower().endswith(EITHER_KIND) for each in files):
        return None
    return row(note("Are these no signals over time?"), read_as_network.button("It is a network"))


@page.command
def read_as_recording(visit: Visit) -> Reply:
    dataset = own_dataset(visit)
    if dataset.is_read:
        raise InputError(f"“{dataset.name}” has been imported as a network. Drop the file again.")
    paths = map(dataset.file, dataset.manifest.files)
    copies = [visit.store.create_file(path, role=ROLE) for path in paths]
    cancel_jobs(visit, dataset)
    visit.store.remove(dataset)
    return Reply(goto=link("/upload", recordings=",".join(each.id for each in copies)))


@page.command
def read_as_network(visit: Visit) -> Reply:
    if not (files := chosen_recordings(visit)):
        raise InputError("These files are no longer here. Drop them again.")
    return begin_network(visit, files)

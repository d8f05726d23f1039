"""Bringing in a network: its files, a preview to correct, and the progress of its steps."""

from dash import dcc

from pages.kit.addresses import link
from pages.kit.page import Children
from pages.kit.parts import notice, stack
from pages.kit.visit import Visit
from pages.upload.cohort import specimens_stage
from pages.upload.common import own_dataset, page
from pages.upload.recordings import chosen_recordings, recordings
from pages.upload.review import review
from pages.upload.start import start
from pages.upload.status import latest_job, status
from pages.upload.switching import offer_of_network, offer_of_recording
from precompute.actions.importing import Import
from walkscope.errors import NotAllowedError, NotFoundError


@page.body
def body(visit: Visit) -> Children:
    if not visit.get("upload"):
        return stack(recordings(), offer_of_network()) if chosen_recordings(visit) else start(visit)
    try:
        dataset = own_dataset(visit)
    except (NotFoundError, NotAllowedError) as error:
        return notice(f"{error} ", dcc.Link("Upload a network", href=link("/upload")), kind="error")
    if dataset.manifest.kind == "cohort":
        return specimens_stage(visit)
    if visit.get("edit") or not (dataset.is_read or latest_job(visit, dataset, Import)):
        return stack(review(), offer_of_recording(dataset))
    return status()

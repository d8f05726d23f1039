"""A dataset's small picture, for its tile."""

from contextlib import suppress

from dash import html

from pages.kit.addresses import link
from pages.kit.page import Children
from pages.kit.visit import Visit
from walkscope.cohorts.picture import PICTURE
from walkscope.errors import WalkscopeError
from walkscope.figures.analyses import Thumbnail
from walkscope.store.dataset import Dataset


def picture_of(visit: Visit, dataset: Dataset | None) -> Children:
    if dataset and dataset.manifest.kind == "cohort":
        dataset = next(iter(visit.store.attachments(dataset, PICTURE)), None)
    if dataset and dataset.is_read:
        with suppress(WalkscopeError):
            key = visit.engine.locate(Thumbnail().on(dataset)).key
            if dataset.result(key).is_whole or visit.stored(Thumbnail().on(dataset)) is not None:
                return html.Img(src=link(f"/data/thumbnail/{dataset.id}/{key}"), alt="", className="tile-picture")
    return html.Div(html.Span(className="icon icon-network"), className="tile-picture")

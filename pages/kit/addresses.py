"""Addresses within the dashboard, under its prefix."""

from urllib.parse import urlencode

from flask import request

from walkscope.settings import settings
from walkscope.store.dataset import Dataset

LONGEST_QUERY = 1800
"""Servers refuse long addresses, but never see the hash. Pages read it, and the viewer posts it."""


def prefix() -> str:
    """With a slash at each end."""
    return f"/{settings().url_prefix.strip('/')}/".replace("//", "/")


def whole_link(path: str) -> str:
    """With the scheme and host that the visitor's browser uses, which a proxy may hide from the server."""
    return (request.origin or request.host_url).rstrip("/") + link(path)


def link(path: str, **state: object) -> str:
    """The address of a page or a route, such as link("/walk", dataset=dataset.id, start=3)."""
    query = urlencode({key: value for key, value in state.items() if value is not None}, safe=",")
    return prefix() + path.lstrip("/") + (query and ("#" if len(query) > LONGEST_QUERY else "?") + query)


def address_of(dataset: Dataset) -> str:
    """The page that a dataset opens on."""
    if not dataset.is_read:
        return link("/upload", upload=dataset.id)
    if dataset.manifest.kind == "cohort":
        return link("/compare", tab="cohort", cohort=dataset.id)
    return link("/overview", dataset=dataset.id)

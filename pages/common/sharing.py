"""The share link of a visitor's dataset."""

from typing import Any

import dash_mantine_components as dmc

from pages.kit.addresses import whole_link
from pages.kit.page import SHELL, Children, Reply
from pages.kit.parts import card, expiry, note, notice, row
from pages.kit.visit import Visit
from walkscope.store.dataset import Dataset


def sharing_card(visit: Visit, dataset: Dataset) -> Children:
    if visit.store.is_administrator or dataset.manifest.public:
        return None
    if not visit.store.can_change(dataset):
        return notice(f"Shared with you for reading. {expiry(dataset)}", kind="info")
    visit.watch()  # the shell's commands redraw only such panels
    if dataset.manifest.share is None:
        private = note(f"Only this browser can see it. {expiry(dataset)}")
        return card("Sharing", private, row(share.button("Make a share link", dataset=dataset.id)))
    attributes: dict[str, Any] = {"data-copy-link": ""}
    address = dmc.TextInput(
        value=whole_link(f"/share/{dataset.manifest.share}"), label="Share link", size="xs", readOnly=True
    )
    copy = dmc.Button("Copy the link", size="xs", variant="default", **attributes)
    shared = note(f"Anyone with the link can read it, and cannot change it. {expiry(dataset)}")
    return card("Sharing", shared, address, row(copy, revoke.button("Revoke it", dataset=dataset.id)))


@SHELL.command
def share(visit: Visit, dataset: str) -> None:
    visit.store.share(visit.store.open(dataset))


@SHELL.command
def revoke(visit: Visit, dataset: str) -> Reply:
    visit.store.update(visit.store.open(dataset), share=None)
    return Reply(message="The link no longer works.")

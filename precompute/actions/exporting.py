"""Exporting in a job."""

from precompute.action import OnDataset
from walkscope.analysis import Engine
from walkscope.selection import SelectionText, listed_nodes
from walkscope.store import disk
from walkscope.store.access import EXPORT, Store
from walkscope.store.dataset import Dataset
from walkscope.writers.exports import Format, export_name, write_export


class PrepareExport(OnDataset):
    """For a network too large to export while the page waits."""

    name = "export"
    title = "Preparing an export"

    format: Format
    results: tuple[str, ...] | None = None
    """The short keys of those to hold."""
    nodes: SelectionText = ""
    """The part to export, if not the whole."""

    def check(self, store: Store) -> list[Dataset]:
        return [store.open(self.dataset)]  # to export is to read, which a share link allows

    def perform(self, engine: Engine) -> str:
        store, (dataset,) = engine.store, self.check(engine.store)
        engine.stage(self.title)
        for earlier in filter(store.can_change, store.attachments(dataset, EXPORT)):
            store.remove(earlier)
        nodes = listed_nodes(self.nodes, dataset.manifest.nodes) if self.nodes else None
        with disk.staging() as scratch:
            path = scratch / disk.safe_file_name(export_name(dataset, self.format, is_part=bool(self.nodes)))
            with path.open("wb") as target:
                write_export(store, dataset, self.format, target, only=self.results, nodes=nodes)
            return store.create_file(path, parent=dataset.id, role=EXPORT).id

"""From uploaded files to a dataset: the preview, the import, and further node tables."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from precompute.action import OnDataset
from precompute.adding import reading_fields
from precompute.pipeline import precompute
from walkscope.analysis import Engine
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.node_tables import add_node_table
from walkscope.readers.options import DEFAULTS, ReadOptions
from walkscope.readers.preview import preview
from walkscope.readers.read import read_network
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset

NODE_TABLE = "node table"
"""The role of a node table that was added after the import."""
BARE_NETWORK = "bare network"
"""The role of the network as it was before such tables, which is what removing one goes back to."""
NEXT_NODE_TABLE = "next node table"
"""The role of a table that will replace an imported network's own, if the change is applied."""
NO_NODE_TABLE = "none"


def source_files(dataset: Dataset) -> tuple[Path, Path | None]:
    return dataset.file("network"), dataset.file("nodes") if "nodes" in dataset.manifest.files else None


class OnOwnDataset(OnDataset):
    options: ReadOptions = DEFAULTS

    def check(self, store: Store) -> list[Dataset]:
        datasets = super().check(store)
        for dataset in datasets:
            store.check_can_change(dataset)
        return datasets


class _OnSourceFiles(OnOwnDataset):
    node_table: str | None = None
    """NO_NODE_TABLE, or the id of a next node table. Otherwise the dataset's own is read."""

    def files(self, store: Store) -> tuple[Path, Path | None]:
        """The network's, and the node table's."""
        dataset = store.open(self.dataset)
        network, own = source_files(dataset)
        others = {each.id: each.file() for each in store.attachments(dataset, NEXT_NODE_TABLE)}
        return network, None if self.node_table == NO_NODE_TABLE else others.get(self.node_table or "", own)


def forget_next_node_table(store: Store, dataset: Dataset) -> None:
    for table in store.attachments(dataset, NEXT_NODE_TABLE):
        store.remove(table)


class PreviewFiles(_OnSourceFiles):
    name = "preview"
    title = "Checking the file"

    node_file_time: float = 0
    """Tells a node table from an earlier one of the same name."""

    @classmethod
    def of(cls, dataset: Dataset, options: ReadOptions, node_table: str | None = None) -> "PreviewFiles":
        nodes = source_files(dataset)[1]
        time = nodes.stat().st_mtime if nodes else 0
        return cls(dataset=dataset.id, options=options, node_table=node_table, node_file_time=time)

    def perform(self, engine: Engine) -> dict[str, Any]:
        self.check(engine.store)
        network, nodes = self.files(engine.store)
        return preview(network, nodes=nodes, options=self.options).model_dump(mode="json")


class Import(_OnSourceFiles):
    """Read a dataset's files with these options, and run the pipeline."""

    name = "import"
    title = "Import"

    def precomputed(self, store: Store) -> list[Dataset]:
        return [store.open(self.dataset)]

    def perform(self, engine: Engine) -> list[str]:
        store, (dataset,) = engine.store, self.check(engine.store)
        engine.stage("Reading the file")
        network, nodes = self.files(store)
        reading = read_network(network, nodes=nodes, options=self.options)
        tables = store.attachments(dataset, NODE_TABLE)
        joined, misfits = _joined(reading.network, tables, self.options.model_dump())
        reading.report.notes += misfits
        fields: dict[str, Any] = reading_fields(reading, self.options)
        files = {} if nodes == source_files(dataset)[1] else {"nodes": nodes}
        dataset = store.update(dataset, network=joined, files=files, **fields)
        forget_next_node_table(store, dataset)
        if tables:
            _keep_bare(store, dataset, reading.network)
        return precompute(engine, dataset)


class AddNodeTable(OnOwnDataset):
    """Join an uploaded table to the nodes. The edges stay, and so do the results."""

    name = "add-node-table"
    title = "Joining a node table"

    table: str

    def dataset_ids(self) -> tuple[str, ...]:
        return self.dataset, self.table

    def perform(self, engine: Engine) -> str:
        store, (dataset, table) = engine.store, self.check(engine.store)
        if table.manifest.kind != "file" or table.manifest.parent:
            raise InputError("Drop the node table again: this is not a new upload.")
        scaled = self.options.but(**_voxel(dataset.manifest.options))
        try:
            reading = add_node_table(dataset.network, table.file(), options=scaled)
        except InputError:
            store.remove(table)
            raise
        if not store.attachments(dataset, NODE_TABLE):
            _keep_bare(store, dataset, dataset.network)
        store.update(dataset, network=reading.network)
        fields: dict[str, Any] = reading_fields(reading, self.options)
        store.update(table, parent=dataset.id, role=NODE_TABLE, expires=dataset.manifest.expires, **fields)
        matched = reading.report.nodes - reading.report.nodes_not_in_table
        return f"{table.name} describes {matched:,} of the {reading.report.nodes:,} nodes."


class RemoveNodeTable(OnOwnDataset):
    """Take back what an added table gave, and restore what it replaced."""

    name = "remove-node-table"
    title = "Removing a node table"

    table: str

    def perform(self, engine: Engine) -> str:
        store, (dataset,) = engine.store, self.check(engine.store)
        tables = {table.id: table for table in store.attachments(dataset, NODE_TABLE)}
        if self.table not in tables:
            raise InputError(f"“{dataset.name}” has no such node table.")
        removed, bare = tables.pop(self.table), store.attachments(dataset, BARE_NETWORK)[-1]
        if bare.manifest.graph != dataset.manifest.graph:
            raise InputError("The last import did not finish. Import the network again, and then remove the table.")
        store.update(dataset, network=_joined(bare.network, tables.values(), dataset.manifest.options)[0])
        for unwanted in [removed] if tables else [removed, bare]:
            store.remove(unwanted)
        return f"Removed {removed.name}."


def _joined(network: Network, tables: Iterable[Dataset], options: dict[str, Any]) -> tuple[Network, list[str]]:
    """The network with these added tables, and why any of them does not fit."""
    misfits = []
    for table in tables:
        scaled = ReadOptions(**table.manifest.options).but(**_voxel(options))
        try:
            network = add_node_table(network, table.file(), options=scaled).network
        except InputError as error:
            misfits.append(f"An added node table no longer fits. {error}")
    return network, misfits


def _keep_bare(store: Store, dataset: Dataset, network: Network) -> None:
    earlier = store.attachments(dataset, BARE_NETWORK)
    bare = store.create(dataset.name, network=network, parent=dataset.id, role=BARE_NETWORK)
    store.update(bare, expires=dataset.manifest.expires)
    for each in earlier:
        store.remove(each)


def _voxel(options: dict[str, Any]) -> dict[str, Any]:
    return {name: size for name, size in options.items() if name.startswith("voxel_")}

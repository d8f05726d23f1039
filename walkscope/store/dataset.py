"""A dataset: a folder with a manifest, the files that it came from, and its results."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from walkscope.errors import InputError, StoreError, WalkscopeError
from walkscope.network import Network
from walkscope.store import disk
from walkscope.store.edge_table import packed, unpacked
from walkscope.store.result import StoredValue, content_key

FORMAT = 2
MANIFEST = "manifest.json"
ADMINISTRATOR = "administrator"
GRAPH_FIELDS = ("names", "edges", "directed", "weights", "lengths", "signs")
NODE_FIELDS = ("positions", "labels", "attributes")

MADE_FROM = "made_from"
"""The option that holds a digest of what a dataset was derived from, by which it is found again."""


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: int = FORMAT
    name: str
    kind: Literal["network", "cohort", "file"] = "network"
    """A "file" is any other upload: annotations, a recording, a biological matrix. Cohorts: see cohorts/storage.py."""
    owner: str = ADMINISTRATOR
    public: bool = False
    share: str | None = None
    """The secret of the link that gives reading."""
    created: float = Field(default_factory=time.time)
    expires: float | None = None

    description: str = ""
    credit: str = ""
    simulated: bool = False
    catalogue: str | None = None
    parent: str | None = None
    """The dataset that this one belongs to, as what `role` says. It is removed with its parent."""
    role: str | None = None

    files: dict[str, str] = {}
    """The name in source/ of each file, by what it holds: "network", "nodes", "file", …"""
    options: dict[str, Any] = {}
    """How the files are read, or the parameters that generated the network."""
    report: dict[str, Any] = {}

    graph: str | None = None
    """The key of the names, edges and segments, on which results depend; None until the files have been read."""
    node_table: str | None = None
    """The key of the coordinates, display names and attributes, which can change without outdating results."""
    nodes: int = 0
    edges: int = 0
    directed: bool = False
    weighted: bool = False
    has_positions: bool = False

    def fields_of_copy(self) -> dict[str, Any]:
        """What is still true of an attached file when another dataset gets a copy of it."""
        return self.model_dump(include={"role", "options", "simulated", "credit"})


@dataclass(frozen=True)
class Dataset:
    path: Path
    manifest: Manifest

    @classmethod
    def at(cls, path: Path) -> "Dataset":
        try:
            return cls(path, _parsed_manifest(path.name, disk.patiently((path / MANIFEST).read_bytes)))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise StoreError(f"Dataset {path.name} is damaged: its manifest cannot be read.") from error

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def is_read(self) -> bool:
        """Whether it has a network yet. An upload has none while its preview is open."""
        return self.manifest.graph is not None

    @property
    def is_whole(self) -> bool:
        """Whether its stored network is undamaged."""
        return all(self.result(key).is_whole for key in (self.manifest.graph, self.manifest.node_table) if key)

    @property
    def network(self) -> Network:
        if self.manifest.kind == "cohort":
            raise InputError(f"“{self.name}” is a cohort of specimens, and this needs one network.")
        if self.manifest.graph is None or self.manifest.node_table is None:
            raise InputError(f"“{self.name}” has not been imported yet. Finish its import, or wait for it to end.")
        if not self.is_whole:
            raise StoreError(f"The stored network of “{self.name}” is damaged. Remove the dataset, and add it again.")
        graph, node_table = self.result(self.manifest.graph), self.result(self.manifest.node_table)
        if self.manifest.format == 1 and "network" in self.manifest.files:
            return _with_recovered_table(self.path, graph, node_table)
        return _network(graph, node_table)

    def file(self, role: str = "file") -> Path:
        if role not in self.manifest.files:
            raise InputError(f"“{self.name}” has no {role} file.")
        return self.path / "source" / self.manifest.files[role]

    def result(self, key: str) -> StoredValue:
        return StoredValue(self.path / "results" / key)

    def stored_results(self, step: str | None = None) -> Iterator[StoredValue]:
        """The whole results of steps on the network as it is now."""
        for path in sorted((self.path / "results").iterdir()):
            if (result := StoredValue(path)).is_whole:
                record = result.record
                if record.get("graphs") == [self.manifest.graph] and step in (None, record["step"]):
                    yield result


@lru_cache(maxsize=4096)
def _parsed_manifest(dataset_id: str, content: bytes) -> Manifest:
    fields = json.loads(content)
    if fields["format"] > FORMAT:
        raise StoreError(
            f"Dataset {dataset_id} is in store format {fields['format']}, and this Walkscope reads up to "
            f"format {FORMAT}. Upgrade Walkscope to open it."
        )
    return Manifest(**fields)


def network_fields(network: Network) -> dict[str, Any]:
    """What a manifest says of a network."""
    graph = _graph_part(network)
    return ({"format": FORMAT} if len(graph) > len(GRAPH_FIELDS) else {}) | {
        "graph": content_key(graph),
        "node_table": content_key(_part(network, NODE_FIELDS)),
        "nodes": network.n_nodes,
        "edges": network.n_edges,
        "directed": bool(network.directed),
        "weighted": network.weights is not None,
        "has_positions": network.positions is not None,
    }


def write_network(path: Path, network: Network) -> dict[str, Any]:
    """Write a network into a dataset's folder, and return the manifest fields that point to it."""
    fields = network_fields(network)
    StoredValue(path / "results" / fields["graph"]).write(_graph_part(network))
    StoredValue(path / "results" / fields["node_table"]).write(_part(network, NODE_FIELDS))
    return fields


def write_manifest(path: Path, manifest: Manifest) -> None:
    disk.replace_text(path / MANIFEST, manifest.model_dump_json(indent=1))


def _part(network: Network, fields: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(network, name) for name in fields}


def _graph_part(network: Network) -> dict[str, Any]:
    """A network that format 1 could hold keeps the key that it had there, and so its results."""
    graph = _part(network, GRAPH_FIELDS)
    if network.segments.recovered or (network.table is None and network.unit is None):
        return graph
    return graph | _table_part(network)


def _table_part(network: Network) -> dict[str, Any]:
    return {"table": None if network.table is None else packed(network.table), "unit": network.unit}


@lru_cache(maxsize=8)
def _network(graph: StoredValue, node_table: StoredValue) -> Network:
    fields = graph.load(dict) | node_table.load(dict)
    return replace(Network(**fields), table=unpacked(fields.get("table")))


@lru_cache(maxsize=8)
def _with_recovered_table(path: Path, graph: StoredValue, node_table: StoredValue) -> Network:
    """Format 1 kept no table of segments. It is read once from the source, and kept inside the graph's folder."""
    from walkscope.readers.recovery import with_table_of_source

    network, kept = _network(graph, node_table), StoredValue(graph.path / "segments")
    if kept.is_whole:
        fields = kept.load(dict)
        return replace(network, table=unpacked(fields["table"]), unit=fields["unit"])
    dataset = Dataset.at(path)
    nodes = dataset.file("nodes") if "nodes" in dataset.manifest.files else None
    options, report = dataset.manifest.options, dataset.manifest.report
    network = with_table_of_source(network, dataset.file("network"), nodes, options, report)
    with suppress(OSError, WalkscopeError):  # a full or read-only store still opens
        kept.write(_table_part(network))
    return network

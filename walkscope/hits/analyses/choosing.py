"""Which nodes are the hits. These analyses are on the network, its annotation files, and any table of results."""

import filecmp
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Generic

from pydantic import BeforeValidator, Field

from walkscope.analysis import Analysis, Caution, Context, Result, Value, Words
from walkscope.annotations import analyses as annotations
from walkscope.annotations.analyses import (
    annotated_network,
    annotation_files,
    encoding_of,
    is_quick_to_read,
    named_network,
)
from walkscope.errors import InputError
from walkscope.hits.lists import HitList, hits_of_names, hits_of_table
from walkscope.hits.tables import Change, HitTable, parse_cuts, read_hit_table
from walkscope.selection import SELECTS_NODES
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.wording import some_of

ROLE = "hits"
"""Of a table of results that is kept with a dataset."""
MOST_NAMES, LISTED_NAMES = 1_000_000, 50


def _as_names(names: Any) -> Any:
    """One text, as a command gives it, has commas between its names."""
    return tuple(filter(None, map(str.strip, names.split(",")))) if isinstance(names, str) else names


Names = Annotated[tuple[Words, ...], BeforeValidator(_as_names), Field(max_length=MOST_NAMES)]


def table_of(context: Context) -> Dataset | None:
    return next((each for each in context.datasets[1:] if each.manifest.role == ROLE), None)


def keep_table(store: Store, dataset: Dataset, path: Path) -> Dataset:
    """The file as one of the dataset's tables of results. An unusable one is refused, and none is kept twice."""
    read_hit_table(path, annotated_network(store, dataset))
    for kept in store.attachments(dataset, ROLE):
        if kept.name == path.name and filecmp.cmp(kept.file(), path, shallow=False):
            return kept
    return store.create_file(path, parent=dataset.id, role=ROLE)


class ReadHitTable(Analysis[HitTable]):
    name = "hit-table"
    title = "Reading the table of results"
    reads_attached = annotations.ROLE
    uses_node_table = True

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [annotation_files(context)]

    def is_quick(self, context: Context) -> bool:
        return is_quick_to_read(context.dataset, context.datasets[-1:])

    def run(self, context: Context) -> HitTable:
        if (table := table_of(context)) is None:
            raise InputError("There is no table of results to read.")
        return read_hit_table(table.file(), named_network(context), encoding_of(table))


class OfHits(Analysis[Value], Generic[Value]):
    """The hits are named by `hits`, or else are the rows of a table that pass `cut`."""

    reads_attached = annotations.ROLE

    hits: Annotated[Names, SELECTS_NODES] = ()
    weights: Annotated[tuple[float, ...], Field(max_length=MOST_NAMES)] | None = None
    background: Names = ()
    cut: Words | None = None
    """By default, a corrected p-value below 0.05. An empty text takes every row."""
    weight: Words | None = None
    """The table's column to weight by."""
    change: Change = "both"
    measured: bool = True
    """Whether the background is the table's rows, and not the whole network."""

    def choice(self, context: Context) -> "ChooseHits":
        return ChooseHits(**{name: getattr(self, name) for name in OfHits.model_fields}).on(*context.datasets)

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [annotation_files(context), self.choice(context)]

    def hit_list(self, context: Context) -> HitList:
        return context.get(self.choice(context))


class OfHitsResult(Result[Value], Generic[Value]):
    analysis: OfHits

    @property
    def hit_list(self) -> HitList:
        return self.analysis.hit_list(self.context)

    def cautions(self) -> list[Caution]:
        return list_cautions(self.hit_list)


class ChooseHits(OfHits[HitList]):
    name = "hits"
    title = "The hits"
    uses_node_table = True

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [annotation_files(context), *([ReadHitTable().on(*context.datasets)] if table_of(context) else [])]

    def is_quick(self, context: Context) -> bool:
        return True

    def run(self, context: Context) -> HitList:
        network = named_network(context)
        if table_of(context) is None:
            if self.cut or self.weight or self.change != "both":
                raise InputError("A cut, a column of weights and a direction of change all need a table of results.")
            return hits_of_names(network, self.hits, self.weights, self.background)
        if self.hits or self.background:
            raise InputError("A table of results gives the hits and the background. Give it or names, but not both.")
        table = context.get(ReadHitTable().on(*context.datasets))
        cuts = table.usual_cuts if self.cut is None else parse_cuts(self.cut)
        return hits_of_table(network, table, cuts, self.weight, self.change, measured=self.measured)


def list_cautions(hits: HitList) -> list[Caution]:
    aliases = [f"{alias} as {name}" for alias, name in hits.aliases.items()]
    unknown = some_of(hits.missing, LISTED_NAMES)
    missing = [Caution(f"Not found in this network: {unknown}.", "annotations")] if hits.missing else []
    return missing + ([Caution(f"Matched by an alias: {some_of(aliases, 10)}.")] if aliases else [])

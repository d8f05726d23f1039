"""What a reading understood, and everything that it merged or left out."""

from dataclasses import dataclass

from pydantic import BaseModel

from walkscope.network import Network
from walkscope.verdict import Verdict
from walkscope.wording import counted, listed


class Advice(BaseModel):
    option: str
    """The field of ReadOptions that acts on it, if any does."""
    text: str
    column: str = ""
    """The column that the option would take."""


class Report(BaseModel):
    format: str
    nodes: int = 0
    edges: int = 0
    directed: bool = False
    weighted: bool = False
    understood: dict[str, str] = {}
    """What was used, by the field of ReadOptions that corrects it."""
    rows_read: int = 0
    duplicates_merged: int = 0
    duplicates_differing: int = 0
    loops_removed: int = 0
    zero_weights_dropped: int = 0
    negative_weights: int = 0
    weak_edges_dropped: int = 0
    points_contracted: int = 0
    isolated_nodes: int = 0
    nodes_not_in_table: int = 0
    nodes_without_coordinates: int = 0
    weight_range: tuple[float, float] | None = None
    """Before any threshold."""
    unused_columns: list[str] = []
    method: str = ""
    verdicts: list[Verdict] = []
    """These two are for a network that was estimated from its file, as from recordings or an image."""
    notes: list[str] = []
    advice: list[Advice] = []
    size_faults: dict[str, str] = {}
    """The notes on lengths and radii that were zero or missing, by role. A walk that rests on those repeats them."""

    def advise(self, option: str, text: str, column: str = "") -> None:
        self.advice.append(Advice(option=option, text=text, column=column))

    def note_size_fault(self, role: str, text: str) -> None:
        self.notes.append(text)
        self.size_faults[role] = text

    def sentences(self) -> list[str]:
        """The report in plain words, without the advice."""
        kind = f"{'directed' if self.directed else 'undirected'} {'weighted ' if self.weighted else ''}edge"
        listed = counted(self.rows_read, "listed edge")
        summary = f"{self.format}: {counted(self.nodes, 'node')} and {counted(self.edges, kind)}, from {listed}."
        estimate = [self.method, *map(str, self.verdicts)] if self.method else []
        return [summary, *estimate, *self._columns(), *self.changes(), *self.remarks()]

    def remarks(self) -> list[str]:
        unused = f"Kept with the edges, but not used: {listed(self.unused_columns, _MOST_NAMED)}."
        return [*self.notes, unused] if self.unused_columns else self.notes

    def changes(self) -> list[str]:
        """A sentence for each count that is not zero."""
        either_way = "" if self.directed else " (a–b and b–a are the same edge)"
        counts = [
            (self.duplicates_merged, "duplicate edge", "Merged {}" + either_way + "."),
            (self.duplicates_differing, "edge", _REPEATS[self.understood.get("repeats", "strongest")]),
            (self.loops_removed, "loop", "Removed {} from a node to itself."),
            (self.zero_weights_dropped, "edge", "Dropped {} of weight 0."),
            (self.negative_weights, "negative weight", _NEGATIVE[self.understood.get("negative", "")]),
            (self.weak_edges_dropped, "edge", "Dropped {} below the threshold."),
            (self.points_contracted, "point", "Contracted {} along chains."),
            (self.isolated_nodes, "node", "Kept {} without any edge."),
            (self.nodes_not_in_table, "node", "Kept {} missing from the node table."),
            (self.nodes_without_coordinates, "node", "Placed {} without coordinates near any neighbours."),
        ]
        return [sentence.format(counted(count, noun)) for count, noun, sentence in counts if count]

    def _columns(self) -> list[str]:
        roles = {"ends": ("source", "target"), "weights": ("weight",), "lengths": ("length",)}
        roles |= {"radii": ("radius",), "diameters": ("diameter",), "unit": ("unit",)}
        roles |= {"node names": ("node_id",), "display names": ("label",), "coordinates": ("x", "y", "z")}
        roles |= {"sheet": ("sheet",), "variable": ("variable",), "file": ("member",)}
        found = {role: [self.understood[k] for k in keys if k in self.understood] for role, keys in roles.items()}
        parts = [f"{role}: {', '.join(columns)}" for role, columns in found.items() if columns]
        return [f"Read as {'; '.join(parts)}."] if parts else []


_MOST_NAMED = 100
_REPEATS = {
    "strongest": "Kept the strongest weight of {} listed with different weights.",
    "mean": "Took the mean weight of {} listed with different weights.",
    "sum": "Added up the weights of {} listed more than once.",
    "count": "The weight of each edge is the number of its rows, which is above 1 for {}.",
}
_NEGATIVE = {
    "drop": "Dropped {}.",
    "absolute": "Took the absolute value of {}.",
    "": "Counted {} as ordinary edges.",
}


@dataclass(frozen=True)
class Reading:
    network: Network
    report: Report

"""A cohort's specimens: their rows, how each was read, and their networks one at a time."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Final

import numpy as np
import pandas as pd

from walkscope.cohorts.design import Design, design_of, group_names
from walkscope.cohorts.naming import is_control
from walkscope.cohorts.sheet import Specimen
from walkscope.dense import nearly_all_pairs
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.shaping import reshaped
from walkscope.readers.units import METRES
from walkscope.store.result import content_key
from walkscope.walk.boundary import border_ends
from walkscope.wording import listed, quoted

NEGATIVE: Final = "drop"
"""What becomes of negative edges in the measures, unless the options say."""
MOST_REGIONS = 40
_TELLING_CHOICES = ("weight", "length", "radius", "diameter")
_OF_TRACING = ("kind", "border")
"""These node columns mark single points, and no part of the tissue."""


@dataclass(frozen=True)
class Outline:
    """How one specimen was read: all that can be known without loading its network."""

    problem: str = ""
    """Why it has no network."""
    option: str = ""
    """The field of ReadOptions that may settle the problem."""
    format: str = ""
    method: str = ""
    """How its network was derived, as from an image."""
    nodes: int = 0
    edges: int = 0
    """After shaping."""
    edges_read: int = 0
    negative: int = 0
    directed: bool = False
    weighted: bool = False
    nearly_complete: bool = False
    has_lengths: bool = False
    has_radii: bool = False
    reaches_border: bool = False
    """Whether the border of its image cuts it at two places or more, so that flow can enter and leave."""
    unit: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """By the part that each plays."""
    regions: tuple[str, ...] = ()
    """The node columns that divide it into a few parts."""
    names_key: str = ""
    positions_key: str = ""
    dimensions: int = 2
    """3 if its coordinates are not all in one plane of the axes."""
    is_numbered: bool = False
    """Whether its nodes are named by numbers, which need not mean the same in another specimen."""
    is_matrix: bool = False
    stored: dict[str, Any] = field(default_factory=dict)
    """The manifest fields that lead to its network."""

    @property
    def traits(self) -> dict[str, str]:
        """What should be the same for every specimen, each as a phrase."""
        traits = {
            "direction": "directed" if self.directed else "undirected",
            "weight": "weighted" if self.weighted else "unweighted",
            "length": "with lengths" if self.has_lengths else "without lengths",
            "radius": "with radii" if self.has_radii else "without radii",
            "coordinates": "with coordinates" if self.positions_key else "without coordinates",
            "unit": f"in {self.unit}" if self.unit else "without a unit",
        }
        traits |= {f"{part} column": f"{part} from {quoted(column)}" for part, column in self.columns.items()}
        return traits | ({"size": f"a matrix of {self.nodes:,} nodes"} if self.is_matrix else {})


def outline_of(
    network: Network, options: ReadOptions, format: str = "", understood: Mapping[str, str] = {}, method: str = ""
) -> Outline:
    used = shaped(network, options)
    if not used.n_edges:
        raise InputError("It has no edges left.")
    order, pairs = np.argsort(network.names), network.n_edges / (2 if network.directed else 1)
    is_cut = options.min_weight is not None or options.density is not None
    return Outline(
        format=format,
        method=method,
        nodes=used.n_nodes,
        edges=used.n_edges,
        edges_read=network.n_edges,
        negative=0 if network.signs is None else int(np.count_nonzero(network.signs < 0)),
        directed=bool(used.directed),
        weighted=used.weights is not None,
        nearly_complete=used.weights is not None and not is_cut and pairs >= nearly_all_pairs(network.n_nodes),
        has_lengths=used.segments.lengths is not None,
        has_radii=used.segments.radii is not None,
        reaches_border=used.positions is not None and len(border_ends(used)) > 1,
        unit=used.unit or "",
        columns={part: understood[part] for part in _TELLING_CHOICES if part in understood},
        regions=tuple(
            str(name)
            for name, cells in network.attributes.items()
            if 1 < cells.nunique() <= MOST_REGIONS and not (method and name in _OF_TRACING)
        ),
        names_key=content_key(network.names[order]),
        positions_key="" if network.positions is None else content_key(network.positions[order]),
        dimensions=3 if network.positions is not None and np.ptp(network.positions, axis=0).all() else 2,
        is_numbered=all(name.lstrip("nvNV_").isdecimal() for name in network.names[:100]),
        is_matrix=any(word in format.lower() for word in ("matrix", "array", "archive")),
    )


def shaped(network: Network, options: ReadOptions) -> Network:
    """The network that is measured."""
    if options.contract_chains:  # its thresholds were applied before the chains were joined
        options = options.but(min_weight=None, density=None)
    if network.signs is not None or options.min_weight is not None or options.density is not None:
        network = reshaped(network, options.but(negative=options.negative or NEGATIVE))
    if options.unweighted and network.weights is not None:
        return replace(network, weights=None, table=network.table and replace(network.table, weights=None))
    return replace(network)  # a copy, which takes the matrices that are derived from it along when it goes


@dataclass(frozen=True, eq=False)
class Specimens:
    rows: Sequence[Specimen]
    """Those that could not be read too."""
    outlines: Mapping[str, Outline]
    """By source."""
    options: ReadOptions
    load: Callable[[str], Network]
    """A source's network as it was read: with the signs of its weights, and before any threshold."""

    @cached_property
    def usable(self) -> list[Specimen]:
        """Designs and tables count these."""
        return [each for each in self.rows if not self.outlines[each.source].problem]

    @cached_property
    def readable(self) -> dict[str, Outline]:
        return {source: outline for source, outline in self.outlines.items() if not outline.problem}

    @property
    def groups(self) -> list[str]:
        """Controls last, so that a difference is the treated less the control."""
        return sorted(group_names([each.group for each in self.usable]), key=is_control)

    @property
    def regions(self) -> list[str]:
        """The node columns that divide most of the specimens into a few parts."""
        counts = Counter(name for outline in self.readable.values() for name in outline.regions)
        return [name for name, count in counts.items() if 2 * count > len(self.readable)]

    @property
    def unit(self) -> str:
        return _commonest([outline.unit for outline in self.readable.values() if outline.unit] or [""])

    @property
    def has_lengths(self) -> bool:
        return any(outline.has_lengths or outline.positions_key for outline in self.readable.values())

    @property
    def has_flow_in_units(self) -> bool:
        return self.unit in METRES and any(outline.has_radii for outline in self.readable.values())

    @property
    def reach_border(self) -> bool:
        return all(outline.reaches_border for outline in self.readable.values())

    @property
    def is_dense(self) -> bool:
        """Whether nearly all pairs are linked, as in correlations, so that only the weights tell nodes apart."""
        return 2 * sum(outline.nearly_complete for outline in self.readable.values()) > len(self.readable)

    def network(self, source: str) -> Network:
        return shaped(self.load(source), self.options)

    def design(self, groups: Sequence[str] = (), paired: bool | None = None) -> Design:
        labels, pairs = [each.group for each in self.usable], [each.pair for each in self.usable]
        return design_of(labels, pairs, groups or self.groups, paired=paired)

    def check_any_read(self) -> None:
        if not self.readable:
            first = next(
                iter(self.outlines.values()), Outline("The files hold no network, or the sample sheet no row.")
            )
            message = f"No specimen could be read. {first.problem}"
            raise ChoiceError(message, first.option) if first.option else InputError(message)

    def table(self) -> pd.DataFrame:
        """The sample sheet, with how each specimen was read."""
        oddities, rows = self.oddities(), []
        for each in self.rows:
            outline = self.outlines[each.source]
            size = (np.nan, np.nan) if outline.problem else (outline.nodes, outline.edges)
            rows.append(
                (each.name, each.group, each.pair, *size, outline.problem or oddities.get(each.source, ""), each.file)
            )
        return pd.DataFrame(rows, columns=["specimen", "group", "pair", "nodes", "edges", "remark", "file"])

    def oddities(self) -> dict[str, str]:
        """By source, how a specimen reads differently from most."""
        traits = {source: outline.traits for source, outline in self.readable.items()}
        kinds = dict.fromkeys(kind for own in traits.values() for kind in own)
        usual = {kind: _commonest([own[kind] for own in traits.values() if kind in own]) for kind in kinds}
        differing = {
            source: [f"{phrase}, not {usual[kind]}" for kind, phrase in own.items() if phrase != usual[kind]]
            for source, own in traits.items()
        }
        return {source: "; ".join(phrases) for source, phrases in differing.items() if phrases}

    def guess(self) -> str | None:
        """What was taken from names, and not from a sheet."""
        guessed = [each for each in self.usable if each.group and not each.is_stated]
        subject = "Groups and pairs" if any(each.pair for each in guessed) else "Groups"
        return f"{subject} were guessed from the names. Check them in the table of specimens." if guessed else None

    def remarks(self) -> list[str]:
        """What a reader of any result must know of how the specimens were read."""
        meant = [each for each in self.rows if each.group] or self.rows
        problems = [(each.name, self.outlines[each.source].problem) for each in meant]
        remarks = [f"{quoted(name)} is left out. {problem}" for name, problem in problems if problem]
        if self.unit == "px":
            remarks.append("No voxel size is known, so lengths count voxels, and compare only at one magnification.")
        oddities = self.oddities()
        for oddity in dict.fromkeys(oddities.values()):
            if names := [each.name for each in meant if oddities.get(each.source) == oddity]:
                remarks.append(
                    f"{listed(names, 4)} read{'s' * (len(names) == 1)} differently from the others: {oddity}."
                )
        return remarks


def _commonest(values: Sequence[str]) -> str:
    return Counter(values).most_common(1)[0][0]

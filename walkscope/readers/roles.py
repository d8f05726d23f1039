"""Which columns of a file are the weight, the length and the radius. The others are kept as they are."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from walkscope.arrays import Array
from walkscope.errors import InputError
from walkscope.readers.draft import Draft
from walkscope.readers.options import NO_COLUMN, ChoiceError, ReadOptions
from walkscope.readers.report import Report
from walkscope.readers.table import Table
from walkscope.readers.units import conversion, unit_in
from walkscope.readers.vocabulary import (
    DIAMETERS,
    EXPORTED_LINE,
    EXPORTED_REPEATS,
    EXPORTED_SIGN,
    LENGTHS,
    RADII,
    WEIGHTS,
    plain,
)
from walkscope.segments import CentreLines, Segments
from walkscope.wording import counted, quoted

_AT_BOTH_ENDS = (("radius1", "radius2"), ("radius0", "radius1"), ("startradius", "endradius"))


def listed_segments(
    draft: Draft, ends: Array, node_columns: dict[str, Array], options: ReadOptions, report: Report
) -> tuple[Segments, str | None]:
    """Every row of the file, loops included, with signed weights; and the unit of its lengths and radii."""
    table, used = draft.edges, report.understood
    weights = _weights(draft, options, report)
    lengths = _measure(table, "length", options.length, table.find(*draft.dialect.lengths, *LENGTHS), report)
    if weights is not None and options.weights_are == "distances":
        if (weights < 0).any():
            raise ChoiceError(f"{table.name} has negative weights, which cannot be distances.", "weights_are")
        lengths, weights = weights if lengths is None else lengths, 1 / np.where(weights, weights, np.inf)
        report.notes.append("The weights are distances, so an edge's strength is 1 over its distance.")
    radii = _radii(draft, options, report)
    if radii is None and options.radius != NO_COLUMN:
        radii = _radii_of_ends(table, ends, node_columns, report)
    length_unit, radius_unit = unit_in(used.get("length", "")), unit_in(used.get("radius", used.get("diameter", "")))
    if radii is not None:
        radii = radii * conversion(radius_unit, length_unit)

    lines = draft.centre_lines or _listed_lines(draft)
    lines = lines and replace(lines, points=lines.points * options.voxel)
    if lengths is None and lines and options.length != NO_COLUMN:
        lengths = lines.lengths
    if draft.sortable and options.voxel != (1, 1, 1) and used.keys() & {"length", "radius", "diameter"}:
        report.notes.append("The voxel size scales the coordinates. Lengths and radii stay as the table has them.")
    signs = np.sign(table.numbers(EXPORTED_SIGN)).astype(np.int8) if EXPORTED_SIGN in table.cells else None
    stated_unit = unit_in(_constant(draft, "unit", unit_in) or "")
    draft.repeats = (
        _constant(draft, EXPORTED_REPEATS, lambda rule: rule in ("sum", "strongest", "mean")) or draft.repeats
    )

    in_roles = [used[role] for role in ("length", "radius") if plain(used.get(role, "")) in (role, f"walkscope{role}")]
    if plain(used.get("weight", "")) == "weight" and not options.unweighted:
        in_roles.append(used["weight"])
    spent = {*draft.spent, *in_roles, EXPORTED_SIGN}
    columns = pd.DataFrame({name: _kept(table, name) for name in table.columns if name not in spent}, copy=False)
    roles = {used.get(role) for role in ("weight", "length", "radius", "diameter")} | set(draft.filtered_by)
    report.unused_columns = [name for name in table.columns if name not in spent and name not in roles]
    segments = Segments(ends.astype(np.int32), columns, weights, lengths, radii, lines, signs)
    return segments, options.unit or length_unit or radius_unit or stated_unit or draft.unit


def _constant(draft: Draft, name: str, fits: Callable[[str], object]) -> str | None:
    """The one value of a column that says something of the whole network."""
    if (column := draft.edges.find(name)) and len(values := draft.edges.factorize(column)[1]) == 1 and fits(values[0]):
        draft.spent.append(column)
        return str(values[0])
    return None


def _listed_lines(draft: Draft) -> CentreLines | None:
    """An export has a column for each coordinate or value along the centre lines, with spaces between the numbers."""
    table = draft.edges
    columns = {name.removeprefix(EXPORTED_LINE): name for name in table.columns if name.startswith(EXPORTED_LINE)}
    if not columns.keys() >= set("xyz"):
        return None
    offsets = np.cumsum([0, *(len(cell.split()) for cell in table.text(columns["x"]))])
    try:
        values = {
            part: np.array(" ".join(table.text(name)).split(), dtype=np.float64).reshape(offsets[-1])
            for part, name in columns.items()
        }
    except ValueError as error:
        raise InputError(f"The centre lines of {table.name} are damaged: {error}.") from error
    draft.spent += columns.values()
    return CentreLines(np.column_stack([values.pop(axis) for axis in "xyz"]), offsets, values)


def _kept(table: Table, column: str) -> Array | pd.Categorical:
    """Counts and ids stay whole numbers."""
    values = table.values(column)
    if isinstance(values, np.ndarray) and (abs(values) < 2**53).all() and (values == values.round()).all():
        return values.astype(np.int64)
    return values


def _weights(draft: Draft, options: ReadOptions, report: Report) -> Array | None:
    table = draft.edges
    if (options.repeats or draft.repeats) == "count":
        return np.ones(len(draft.ends))
    if options.weight == NO_COLUMN:
        return None
    column = table.column(options.weight, "weight") if options.weight else draft.weight or table.find(*WEIGHTS)
    measures = [each for each in (options.length, options.radius, options.diameter) if each and each != NO_COLUMN]
    if column is None or column == NO_COLUMN or (not options.weight and column in map(table.column, measures)):
        return None
    try:
        if draft.blank_weight_is_one and table.cells[column].dtype == object:
            table = replace(table, cells={column: np.where(table.cells[column] == "", "1", table.cells[column])})
        weights = table.numbers(column)
    except InputError:
        if not options.uses_weights:
            return None
        raise
    report.understood["weight"] = column
    return weights


def _radii(draft: Draft, options: ReadOptions, report: Report) -> Array | None:
    table = draft.edges
    if options.radius not in (None, NO_COLUMN) and options.diameter not in (None, NO_COLUMN):
        raise ChoiceError("Choose a column of radii or one of diameters, not both.", "diameter")
    if options.diameter in (None, NO_COLUMN):
        radii = _measure(table, "radius", options.radius, draft.radius or table.find(*RADII), report)
        if radii is not None or options.radius:
            return radii
    diameters = _measure(table, "diameter", options.diameter, table.find(*DIAMETERS), report)
    return None if diameters is None else diameters / 2


def _radii_of_ends(table: Table, ends: Array, node_columns: dict[str, Array], report: Report) -> Array | None:
    """Tracings give a radius at each point, and a segment has the mean of its two."""
    at_ends = [[table.find(name) for name in pair] for pair in _AT_BOTH_ENDS]
    found = {" and ".join(pair): [table.values(name) for name in pair] for pair in at_ends if all(pair)}  # type: ignore[arg-type]
    found |= {f"the nodes' {name}": list(each[ends.T]) for name, each in node_columns.items() if plain(name) in RADII}
    for title, (one, other) in found.items():
        if one.dtype == other.dtype == np.float64 and (np.minimum(one, other) >= 0).all() and one.any():
            report.understood["radius"] = title
            return (one + other) / 2
    return None


def _measure(table: Table, role: str, chosen: str | None, found: str | None, report: Report) -> Array | None:
    """A fault refuses a column that was chosen. One that was only found by its name is then not used."""
    if chosen == NO_COLUMN or not (chosen or (found and found != report.understood.get("weight"))):
        return None
    column = table.column(chosen or str(found), role)
    try:
        values = table.numbers(column)
        if (values < 0).any():
            row = int(np.argmax(values < 0))
            raise InputError(f"{table.where(row)} has the negative {role} {values[row]:g} in {quoted(column)}.")
        if not (chosen or values.any()):
            raise InputError(f"It is 0 in all {counted(len(values), 'row')}.")
    except InputError as error:
        if chosen or isinstance(error, ChoiceError):
            raise
        report.note_size_fault(role, f"{quoted(column)} is not used as the {role}. {error}")
        return None
    report.understood[role] = column
    return values

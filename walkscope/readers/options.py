"""Every correction and shaping choice that a reading takes."""

from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from walkscope.errors import InputError
from walkscope.readers.units import unit_named

NO_COLUMN = "none"
"""Given for a column, this turns down the one that would be picked by its name."""

FormatName = Literal[
    "edges",
    "matrix",
    "graphml",
    "gexf",
    "gml",
    "pajek",
    "sif",
    "mtx",
    "mat",
    "npy",
    "npz",
    "json",
    "amira",
    "swc",
    "image",
]
Encoding = Literal["utf-8", "utf-16", "cp1252", "mac-roman"]


class ChoiceError(InputError):
    """A file that can be read once the user has made a choice."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


def _option(title: str, description: str, default: Any = None, **bounds: Any) -> Any:
    return Field(default, title=title, description=description, **bounds)


def _joined(conditions: Any) -> Any:
    return ("; ".join(conditions) if isinstance(conditions, list | tuple) else conditions) or None


class ReadOptions(BaseModel):
    """None leaves a choice to the file. A column is given by its name, or by its number counted from 1."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    format: FormatName | None = _option("Format", "The format, where the file's name and contents mislead.")
    member: str | None = _option("File in the archive", "The file to read from a zip archive.")
    sheet: str | None = _option("Sheet", "The sheet of a workbook.")
    variable: str | None = _option("Variable", "The matrix in a .mat or .npz file.")
    encoding: Encoding = _option("Encoding", "The encoding of the file.", "utf-8")
    separator: Literal["comma", "semicolon", "tab", "space", "pipe"] | None = _option(
        "Separator", "What separates the cells of a row."
    )
    decimal: Literal["point", "comma"] | None = _option("Decimal mark", "The decimal mark in numbers.")
    header: bool | None = _option("Header", "Whether the table's first row names its columns.")
    header_row: int | None = _option("Header row", "The number of the row at which the table starts.", ge=1)
    last_row: int | None = _option("Last row", "The number of the table's last row.", ge=1)

    source: str | None = _option("First end", "The column of each edge's first end.")
    target: str | None = _option("Second end", "The column of each edge's second end.")
    weight: str | None = _option("Weight", "The column of edge strengths.")
    weights_are: Literal["strengths", "distances"] | None = _option(
        "Weights are", "What the weights measure. A distance is the edge's length, and its inverse the strength."
    )
    length: str | None = _option("Length", "The column of edge lengths, or 'none' for paths that count hops.")
    radius: str | None = _option("Radius", "The column of segment radii, or 'none'.")
    diameter: str | None = _option("Diameter", "The column of segment diameters or widths, in place of radii.")
    unit: Annotated[str, AfterValidator(unit_named)] | None = _option(
        "Unit", "The unit of lengths, radii and coordinates, such as um or mm."
    )
    directed: bool | None = _option("Direction", "Whether edges point from their first end to their second.")
    two_mode: bool | None = _option(
        "Two kinds of node", "Whether rows and columns, or the two ends, are different kinds."
    )
    swap_ends: bool = _option("Swap the ends", "Reverse every edge, for files that list the target first.", False)

    node_encoding: Encoding = _option("Node table's encoding", "The encoding of the node table.", "utf-8")
    node_header: bool | None = _option("Node table's header", "Whether the node table's first row names its columns.")
    node_id: str | None = _option("Node name", "The node table's column of the names that the edges use.")
    label: str | None = _option("Display name", "The node column of display names, or 'none'.")
    x: str | None = _option("x", "The node column of x coordinates, or 'none' to compute a layout.")
    y: str | None = _option("y", "The node column of y coordinates.")
    z: str | None = _option("z", "The node column of z coordinates, or 'none' for a flat network.")
    isolated_nodes: bool | None = _option(
        "Rows without edges", "Whether rows of the node table that no edge names become isolated nodes."
    )

    where: Annotated[str | None, BeforeValidator(_joined)] = _option(
        "Keep rows where", "Conditions on any column, such as 'p<0.05' or 'method=Two-hybrid|PCA'."
    )
    unweighted: bool = _option("Ignore weights", "Give every edge that is kept the same strength.", False)
    negative: Literal["drop", "absolute"] | None = _option(
        "Negative weights", "Drop edges of negative weight, or take absolute values."
    )
    repeats: Literal["sum", "strongest", "mean", "count"] | None = _option(
        "Repeated edges", "How the rows between the same two nodes give one weight."
    )
    min_weight: float | None = _option("Minimum weight", "Keep the edges of at least this weight.", ge=0)
    density: float | None = _option(
        "Top density", "Keep the strongest edges, up to this fraction of all pairs of nodes.", gt=0, le=1
    )
    voxel_x: float | None = _option("Voxel width", "Multiply x coordinates by this. An image has its own.", gt=0)
    voxel_y: float | None = _option("Voxel height", "Multiply y coordinates by this. An image has its own.", gt=0)
    voxel_z: float | None = _option("Voxel depth", "Multiply z coordinates by this. An image has its own.", gt=0)
    contract_chains: bool = _option(
        "Contract chains", "Turn each chain of two-neighbour points into one edge of the summed length.", False
    )

    series: int | None = _option("Series", "The series of an image file that holds the mask, from 1.", ge=1)
    channel: int | None = _option("Channel", "The channel of an image that holds the mask, from 1.", ge=1)
    time_point: int | None = _option("Time point", "The time point of an image to read, from 1.", ge=1)
    as_slices: bool | None = _option(
        "The pages are slices", "Whether what a flat image calls channels or time points are the slices of a stack."
    )
    grey_threshold: float | None = _option("Threshold", "Make a mask of a grey image's values above this.")
    invert: bool | None = _option("Invert", "Whether an image's vessels are dark on a bright background.")
    spur_length: float = _option(
        "Shortest dead end", "Prune a mask's dead ends shorter than this many radii of their junction.", 2.0, ge=0
    )
    speck_length: float = _option(
        "Shortest piece", "Prune a mask's pieces shorter than this many of their own radii.", 4.0, ge=0
    )

    @property
    def voxel(self) -> tuple[float, float, float]:
        return self.voxel_x or 1.0, self.voxel_y or 1.0, self.voxel_z or 1.0

    @property
    def uses_weights(self) -> bool:
        return not self.unweighted or self.min_weight is not None or self.density is not None

    def chosen(self) -> dict[str, Any]:
        """Those that differ from the defaults, as a manifest keeps them."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def but(self, **changes: Any) -> "ReadOptions":
        return ReadOptions(**{**self.model_dump(), **changes})


DEFAULTS = ReadOptions()


def answers_to(option: str) -> tuple[str | bool, ...]:
    """The values that an option allows, where they can be listed."""
    kind = ReadOptions.model_fields[option].annotation if option in ReadOptions.model_fields else None
    if kind == bool | None:
        return True, False
    return next((get_args(each) for each in (kind, *get_args(kind)) if get_origin(each) is Literal), ())

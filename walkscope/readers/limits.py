"""Refusals of input that is past a limit in the settings."""

from walkscope.errors import LimitError
from walkscope.settings import PREFIX, settings

_UNITS = {
    "max_file_bytes": "bytes",
    "max_unpacked_bytes": "unpacked bytes",
    "max_voxels": "voxels",
    "max_nodes": "nodes",
    "max_edges": "edges",
    "max_matrix_nodes": "columns in a full matrix",
    "max_specimens": "specimens",
    "max_cohort_values": "values in a cohort",
}


def check_limit(setting: str, count: int, name: str) -> None:
    limit = int(getattr(settings(), setting))
    if count > limit:
        raise LimitError(
            f"{name} is past the limit of {limit:,} {_UNITS[setting]}. The setting {PREFIX}{setting.upper()} raises it."
        )


def check_size(name: str, *, nodes: int = 0, edges: int = 0) -> None:
    check_limit("max_nodes", nodes, name)
    check_limit("max_edges", edges, name)


def check_cells(name: str, cells: int) -> None:
    """A full matrix of any shape may have as many cells as the largest square one."""
    check_limit("max_matrix_nodes", int(cells**0.5), name)


def check_values(name: str, count: int) -> None:
    if count > settings().recording_max_values:
        raise LimitError(
            f"{name} has {count:,} values, and the limit is {settings().recording_max_values:,} "
            "(WALKSCOPE_RECORDING_MAX_VALUES). Use a shorter part of it, or a lower sampling rate."
        )

"""The kinds of data that users bring. Home lists them, and Upload says what to drop for the one that was chosen."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class DataKind:
    title: str
    gives: str
    example: str
    """A catalogue entry that needs no download."""
    example_page: str
    example_state: Mapping[str, str]
    what_to_drop: str
    help: str


DATA_KINDS = {
    "vessels": DataKind(
        "Images or tracings of vessels",
        "Blood flow, and how cells and molecules travel",
        "vessels-demo",
        "/walk",
        {"model": "crawl", "start": "0"},
        "Drop a segmented image, such as a TIFF stack, or the file that your tracing program saved.",
        "guide/image.md",
    ),
    "hits": DataKind(
        "A protein or gene network, and hits",
        "Candidates near your hits, and what they share",
        "modules-demo",
        "/modules",
        {"tab": "candidates", "names": "simTEL1, simTEL2, simTEL3"},
        "Drop the network first, such as an export from STRING or BioGRID. Your hits then go on Modules.",
        "guide/hits.md",
    ),
    "groups": DataKind(
        "Connectivity matrices of groups",
        "The connections that differ between the groups",
        "connectomes-demo",
        "/compare",
        {"tab": "cohort", "view": "edges"},
        "Drop all the matrices at once, or one 3D array, with a table that gives each one's group.",
        "guide/groups.md",
    ),
    "recordings": DataKind(
        "EEG or MEG recordings",
        "Which way information flows, in each rhythm",
        "oscillators-theta",
        "/motifs",
        {"tab": "apex"},
        "Drop one recording or several: EDF, FIF, EEGLAB, or a table with a column for each channel.",
        "guide/recordings.md",
    ),
    "edges": DataKind(
        "Any table of edges",
        "Communities, central nodes and missing links",
        "les-miserables",
        "/communities",
        {},
        "Drop a table with a row for each link, and two columns that name its ends.",
        "guide/data-in.md",
    ),
}

"""The table of formats, and which of them a file is in."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from walkscope.errors import InputError, WalkscopeError
from walkscope.readers.draft import Draft
from walkscope.readers.files import first_bytes, is_workbook
from walkscope.readers.formats import arrays, graph_text, markup, tabular, tracings
from walkscope.readers.headers import names_ends
from walkscope.readers.images import files as image_files
from walkscope.readers.images.reading import read_image
from walkscope.readers.options import ReadOptions


@dataclass(frozen=True)
class Format:
    title: str
    read: Callable[[Path, ReadOptions], Draft]
    suffixes: tuple[str, ...]
    signature: bytes | None = None
    """A pattern that only this format's first bytes match."""


FORMATS = {
    "edges": Format("Edge table", tabular.read_edges, (".csv", ".tsv", ".txt", ".xlsx")),
    "matrix": Format("Adjacency matrix", tabular.read_matrix_table, (".edge",)),
    "graphml": Format("GraphML", markup.read_graphml, (".graphml",), rb"(?s)\s*(<[?!].*)?<graphml\b"),
    "gexf": Format("GEXF", markup.read_gexf, (".gexf",), rb"(?s)\s*(<[?!].*)?<gexf\b"),
    "gml": Format("GML", graph_text.read_gml, (".gml",), rb"(?:(?:Creator|Version|#)[^\n]*+\s++)*+graph\s*\["),
    "pajek": Format(
        "Pajek", graph_text.read_pajek, (".paj",), rb"(?i)(?:%[^\r\n]*+|\s)*+\*(vertices|network|partition|vector)\s"
    ),
    "sif": Format("SIF", graph_text.read_sif, (".sif",)),
    "mtx": Format("Matrix Market", arrays.read_matrix_market, (".mtx",), rb"(?i)%+MatrixMarket"),
    "mat": Format("MATLAB matrix", arrays.read_variables, (".mat",), rb"MATLAB \d\.\d MAT"),
    "npy": Format("NumPy array", arrays.read_npy, (".npy",), rb"\x93NUMPY"),
    "npz": Format("NumPy or SciPy archive", arrays.read_npz, (".npz",), rb"(?s)PK\x03\x04.{26}[^/]{1,200}\.npy"),
    "json": Format("JSON network", graph_text.read_json, (".json", ".cyjs", ".cx", ".cx2"), rb'\s*(\[\s*)?\{\s*"'),
    "amira": Format("Amira SpatialGraph", tracings.read_amira, (".am",), rb"#\s*(AmiraMesh|Avizo) "),
    "swc": Format("SWC tracing", tracings.read_swc, (".swc",)),
    "image": Format("Segmented image", read_image, image_files.SUFFIXES, image_files.SIGNATURE),
}

RECORDING_SUFFIXES = (".edf", ".bdf", ".fif", ".set", ".fdt")
_SAVE = "Save the network as GraphML or as an edge table"
_OTHER_GRAPHS = {
    ".lgl": "LGL",
    ".dot": "DOT",
    ".gv": "DOT",
    ".tgf": "TGF",
    ".g6": "graph6",
    ".adjlist": "adjacency list",
}
_FOREIGN = {
    rb"\xd0\xcf\x11\xe0": "an old Office file. Save it as .xlsx or CSV",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never loaded because it can run code. Save it as GraphML or CSV",
    rb"\x89HDF": "an HDF5 file. Save the network as CSV or .npz",
    rb"%PDF": "a PDF document",
    rb"\xff\xd8\xff|GIF8|NRRD000|ZISRAW": "an image in another format. Save a mask as TIFF, NIfTI or PNG",
    rb"RD[XA]\d\n|X\n\x00": "R data. Save the network with write.csv",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|(?s:.{257}ustar)": "an archive other than gzip or zip. Unpack it first",
    rb"(?i)\s*<(!doctype html|html)": "a web page. Download the data file itself",
    rb"\s*<\?xml": "XML, but neither GraphML nor GEXF",
    rb"(?i)(?://[^\n]*+|\s)*+(?:strict\s++)?(?:di)?graph\b[^\n{,]*+\s*+\{": f"Graphviz DOT. {_SAVE}",
    rb"(?:# \S++\r?\n(?:[^#\s]++(?: [\d.e+-]++)?\r?\n)++){2}#": f"in igraph's LGL format. {_SAVE}",
    rb"(?i)\s*dl[\s,]+n\w?\s*=": f"in UCINET's DL format. {_SAVE}",
    rb"[,\t]{2}Enrichment[,\t]": "pySCENIC's table of motifs. Use its adjacencies, with TF, target and importance",
    rb"nodedef>": f"in the GDF format. {_SAVE}",
    rb"version https://git-lfs": "a Git LFS pointer. Download the data file itself",
}


def find_format(path: Path, options: ReadOptions) -> str:
    """The user's choice, else the format that the contents show, else that of the suffix, else a table."""
    if options.format:
        return options.format
    if path.suffix.lower() in RECORDING_SUFFIXES:
        raise InputError(
            f"{path.name} is a recording, not a network. Read it as a recording, which gives a network for each band."
        )
    if image_files.slice_names(path):
        return "image"
    if not is_workbook(path):
        start = first_bytes(path).removeprefix(b"\xef\xbb\xbf")
        for name, candidate in FORMATS.items():
            if candidate.signature and re.match(candidate.signature, start):
                return name
        by_suffix = next((name for name, each in FORMATS.items() if path.suffix.lower() in each.suffixes), "edges")
        for signature, what in _FOREIGN.items():
            if re.match(signature, start) and by_suffix not in ("graphml", "gexf"):
                raise InputError(f"{path.name} is not a network that Walkscope reads: it is {what}.")
        if other := _OTHER_GRAPHS.get(path.suffix.lower()):
            raise InputError(f"{path.name} is in the {other} format, which Walkscope does not read. {_SAVE}.")
        has_header = by_suffix == "sif" and names_ends(start.decode("latin-1").partition("\n")[0].split()[:3])
        if by_suffix not in ("edges", "matrix") and not has_header:
            return by_suffix
    return "matrix" if tabular.holds_matrix(path, options) else "edges"


@contextmanager
def reading_as(name: str, path: Path) -> Iterator[None]:
    """Parsers fail on a damaged file in ways that cannot be listed. Each becomes a message."""
    try:
        yield
    except (WalkscopeError, MemoryError):
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:200].rstrip(".")
        raise InputError(f"{path.name} is damaged, or is not in the format {FORMATS[name].title}: {detail}.") from error

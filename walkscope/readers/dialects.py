"""The tables that known programs write. Column names are in the form that `plain` gives them."""

from dataclasses import dataclass, field

from walkscope.readers.vocabulary import CORRELATIONS, NUMBERED_ENDS, WEIGHTS, Pairs, forms_of


@dataclass(frozen=True)
class Dialect:
    title: str = "Edge table"
    ends: Pairs = ()
    """The names that its two ends may have; any, if none are given."""
    marks: tuple[str, ...] = ()
    """Further columns, of which it has at least one."""
    weights: tuple[str, ...] = WEIGHTS
    lengths: tuple[str, ...] = ()
    directed: bool = False
    two_mode: bool = False
    repeats: str | None = None
    """With "sum", a table without weights has a row for each event, and its rows are counted."""
    labels: tuple[str, ...] = ()
    """The two columns of the ends' display names."""
    ids: tuple[str, ...] = ()
    """The two columns that tell apart nodes of the same name."""
    extract: dict[str, str] = field(default_factory=dict)
    """By column, a pattern whose group is the part of a cell that matters."""
    leave_out: dict[str, str] = field(default_factory=dict)
    """By column, a pattern for cells whose rows are no edges. "ends" and "weight" stand for those columns."""
    ends_before: str = ""
    """The first cell of a second table, below the edges."""
    pixel_size: tuple[str, ...] = ()
    """The sheet and the column that give the micrometres in a pixel of the coordinates."""


_NOTHING = "(?i)|-|n/?a|nan"
_COUNT_FORMS = ("{}count", "n{}", "num{}", "numberof{}", "{}")
_SYNAPSES = tuple(form.format(word) for word in ("syn", "synapse", "synapses") for form in _COUNT_FORMS)
_VISITS = tuple(form.format(word) for word in ("visit", "visits", "interactions") for form in _COUNT_FORMS)
_BIOGRID_NAMES = ("officialsymbolinteractor", "officialsymbol", "systematicnameinteractor", "entrezgeneinteractor")
_MITAB_IDS = ("idsinteractor", "idinteractor", "uid", "uniqueidentifierforinteractor")
_MITAB_ENDS = tuple((name + "a", name + "b") for name in _MITAB_IDS)
_NEURON_FORMS = ("{}rootid", "{}ptrootid", "bodyid{}", "body{}", "{}neuron", "{}skid", "{}cell", "{}to")
_MITAB_ALIASES = ("aliasesinteractora", "aliasesinteractorb")
_PLAIN_ENDS = forms_of(
    "source target, from to, src dst, src tgt, src dest, start end, source destination, origin destination, bait prey"
)

DIALECTS = (
    Dialect(
        "BioGRID table",
        tuple((name + "a", name + "b") for name in _BIOGRID_NAMES),
        weights=(),  # each study has a score of its own kind, and most have none
        ids=("biogrididinteractora", "biogrididinteractorb"),
    ),
    Dialect(
        "PSI-MITAB table",
        _MITAB_ENDS,
        weights=(),
        labels=_MITAB_ALIASES,
        extract={end: r'^(?:[^:|]+:)?"?([^|"(]+)' for pair in _MITAB_ENDS for end in pair}
        | dict.fromkeys(_MITAB_ALIASES, r"([^|:]+)\(gene name\)")
        | {"confidencevalue": r"(?:miscore|^score):([\d.]+)"},
        leave_out={"ends": "|-", "negative": "(?i)true|t|yes|1"},
    ),
    Dialect("Pathway Commons table", (("participanta", "participantb"),), ends_before="PARTICIPANT"),
    Dialect("OmniPath table", _PLAIN_ENDS, ("isdirected",), labels=("sourcegenesymbol", "targetgenesymbol")),
    Dialect("WGCNA table", _PLAIN_ENDS, ("fromaltname",), labels=("fromaltname", "toaltname")),
    Dialect(
        "Regulatory network",
        forms_of(
            "tf target, regulator target, regulatory target, transcriptionfactor target, tf gene, regulator gene, "
            "tf tg, regulator regulated"
        ),
        weights=(*WEIGHTS, "importance", "coexweight"),
        directed=True,
    ),
    Dialect(
        "Connectome table",
        forms_of("pre post, presyn postsyn, presynaptic postsynaptic", *_NEURON_FORMS),
        weights=(*_SYNAPSES, *WEIGHTS, "count", "n"),
        directed=True,
        repeats="sum",
    ),
    Dialect(
        ends=forms_of(
            "prey predator, resource consumer, parent child, sender receiver, ligand receptor, "
            "kinase substrate, enzyme substrate, upstream downstream, donor recipient"
        ),
        directed=True,
    ),
    Dialect("skan table", (("nodeidsrc", "nodeiddst"), ("nodeid0", "nodeid1")), lengths=("branchdistance",)),
    Dialect("AnalyzeSkeleton table", marks=("v1x",), lengths=("branchlength",)),
    Dialect(
        "MATLAB graph table of a mycelium",
        (("endnodes1", "endnodes2"),),
        marks=("resistance2", "width"),
        weights=(),  # its Weight is a resistance
        pixel_size=("Graph", "micron_per_pixel"),
    ),
    Dialect("MATLAB graph table", (("endnodes1", "endnodes2"),)),
    Dialect(
        "Two-mode table",
        forms_of(
            "plant pollinator, plant visitor, plant insect, plant animal, host parasite, host phage, host virus, "
            "plant bee, lower higher, drug target, drug gene, compound target, gene disease, mirna target, "
            "mirna gene, site species"
        ),
        weights=(*WEIGHTS, *_VISITS, "count", "frequency", "freq", "abundance", "n"),
        two_mode=True,
    ),
    Dialect(
        "Table of correlations",
        marks=CORRELATIONS,
        weights=("weight", *CORRELATIONS),
        leave_out={"weight": _NOTHING},
    ),
    Dialect(),
)

_STACKED = ("level0", "level1")  # as pandas names the ends of a stacked matrix
ROLE_ENDS = tuple(dict.fromkeys([*_PLAIN_ENDS, *(pair for dialect in DIALECTS for pair in dialect.ends), _STACKED]))
ENDS = (*ROLE_ENDS, *NUMBERED_ENDS, ("u", "v"))

_INTERACTIONS = (
    r"--|p[pdr]|interacts-with|in-complex-with|neighbor-of|reacts-with|catalysis-precedes|used-to-produce|"
    r"chemical-affects|consumption-controlled-by|controls-[a-z-]+"
)
HEADERLESS = {
    rf"[^\t]+\t(?:{_INTERACTIONS})\t(?![\d.]*\.\d+$).+": "participant A,interaction type,participant B",
    r"[^\t]+\t--?>\t[^\t]+": "upstream,arrow,downstream",
    r"(?:[^\t]+\t){2}0\tM\d{4}\t[^\t]+": "from,to,direction,method,weight",  # WGCNA's export for VisANT
    r"(?:(?:[\w /-]+:[^\t]+|-)\t){2}(?:[^\t]*\t){4}(?:psi-mi|MI):.*": (
        "ID(s) interactor A,ID(s) interactor B,Alt. ID(s) interactor A,Alt. ID(s) interactor B,Alias(es) interactor A,"
        "Alias(es) interactor B,Interaction detection method(s),Publication 1st author(s),Publication identifier(s),"
        f"Taxid interactor A,Taxid interactor B,Interaction type(s),Source database(s),Interaction identifier(s),"
        f"Confidence value(s){',' * 21}Negative"
    ),
}
"""By a pattern for the first row, with tabs between its cells: the header that the program leaves out."""


def dialect_of(ends: tuple[str, ...], columns: set[str]) -> Dialect:
    """The first that fits a table with these ends. Two names such as pre_type and post_type fit "pre" and "post"."""
    source, target = ends or ("", "")
    return next(
        dialect
        for dialect in DIALECTS
        if (not dialect.ends or any(a in source and source.replace(a, b, 1) == target for a, b in dialect.ends))
        and (not dialect.marks or columns.intersection(dialect.marks))
    )

"""What annotation tables call their columns, in NCBI's, UniProt's, BioMart's, MSigDB's, STRING's and GO's words."""

import re
from collections.abc import Iterable

SYMBOLS = (
    *("label", "preferredname", "displayname", "genename", "symbol", "genesymbol", "hgncsymbol", "mgisymbol"),
    *("externalgenename", "approvedsymbol", "dbobjectsymbol", "name", "sharedname"),
)
IDS = (
    *("id", "nodeid", "node", "vertexid", "vertex", "nodename", "ptid", "pointid", "orf", "gene", "geneid", "locustag"),
    *("protein", "proteinid", "stringproteinid", "sgdid", "dbobjectid", "geneproductid", "entry", "uniprot"),
    *("entrez", "entrezid", "entrezgene", "entrezgeneid", "ncbigene", "ncbigeneid", "ncbigeneformerlyentrezgeneid"),
    *("ensembl", "ensemblid", "ensemblgene", "ensemblgeneid", "ensemblpeptideid", "genestableid", "proteinstableid"),
)
NAMES = frozenset({*SYMBOLS, *IDS})
TERMS = ("gsname", "term", "terms", "termid", "goid", "goterm", "go", "pathway", "geneset", "gotermname")
TERM_NAMES = ("termname", "gotermname", "goname", "name1006", "goterm", "term", "termdescription", "pathwayname")
BRANCHES = (
    *("aspect", "goaspect", "namespace", "namespace1003", "branch", "godomain", "ontology", "category"),
    *("gscollectionname", "gscollection", "gscat"),
)
QUALIFIERS = ("qualifier", "qualifiers", "goqualifier", "relation", "negation", "negated", "not")
EVIDENCE = ("evidence", "evidencecode", "goevidencecode", "gotermevidencecode", "golinkagetype")
OF_ANNOTATIONS = frozenset({*TERMS, *TERM_NAMES, *EVIDENCE, "taxid", "taxonid", "pubmed", "withfrom", "ecoid"})
"""These say something about a term or its source, and never name a node."""
_SYNONYMS = re.compile(r"(gene|externalgene|external|dbobject)?(alias|synonym)|prev(ious)?symbol")
_UNIT = re.compile(r"(?<=\w) \(.*\)$")


def heading(column: str) -> str:
    """A column's name without case or punctuation: "GO term name" is "gotermname"."""
    return re.sub(r"[\W_]+", "", column[:200]).lower()


def headed(columns: Iterable[str], headings: Iterable[str]) -> list[str]:
    """The columns with these headings, in the order of the headings."""
    by_heading: dict[str, list[str]] = {}
    for column in columns:
        by_heading.setdefault(heading(column), []).append(column)
    return [column for each in headings for column in by_heading.get(each, [])]


def holds_synonyms(column: str) -> bool:
    return bool(_SYNONYMS.match(heading(column)))


def lists_go_terms(column: str) -> bool:
    """UniProt has such a column for each branch, as in "Gene Ontology (molecular function)"."""
    return heading(column).startswith(("geneontology", "gobp", "gomf", "gocc", "gobiological", "gomolec", "gocell"))


def is_known(column: str) -> bool:
    word = heading(_UNIT.sub("", column))
    words = (*NAMES, *OF_ANNOTATIONS, *BRANCHES, *QUALIFIERS, "genenames", "description")
    return word in words or holds_synonyms(column) or lists_go_terms(column)

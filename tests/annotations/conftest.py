import gzip

import numpy as np
import pytest

from walkscope.annotations.read import read_annotations
from walkscope.network import Network


def network(*names):
    return Network(np.array(names, dtype=object), np.array([[0, 1]], dtype=np.int32))


GENES = network("YA1", "YB2", "YC3")


@pytest.fixture
def read(tmp_path):
    def read(files, nodes=GENES):
        for name, text in files.items():
            (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return read_annotations([tmp_path / name for name in files], nodes)

    return read


def term_names(terms, matrix):
    return [set(terms.ontology.names[row]) for row in matrix.toarray()]


def gaf_line(symbol, term, qualifier="", evidence="IDA", synonyms=""):
    cells = ["DB", f"id-{symbol}", symbol, qualifier, term, "PMID:1", evidence, "", "P", f"about {symbol}", synonyms]
    return "\t".join([*cells, "protein", "taxon:1", "20200101", "DB"]) + "\n"

import functools
import hashlib
import http.server
import subprocess
import threading
import zipfile
from dataclasses import replace

import networkx as nx
import pytest
from scipy import sparse

from precompute.downloads import Download, fetch
from precompute.entry import catalogue, demos, install
from tests.harness import free_port
from walkscope.analysis import Engine
from walkscope.errors import WalkscopeError
from walkscope.store.access import WHOLE_STORE, Store

CONTENT = b"a b\nb c\n"
FILE = Download("tiny/edges.txt", "", hashlib.sha256(CONTENT).hexdigest())
DOWNLOADED = [
    name for name, entry in catalogue().items() if entry.downloads and not entry.specimens and name != "lymph-node"
]


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    (tmp_path / "mirror" / "tiny").mkdir(parents=True)
    (tmp_path / "mirror" / FILE.file).write_bytes(CONTENT)
    monkeypatch.setenv("WALKSCOPE_MIRROR", str(tmp_path / "mirror"))
    return tmp_path / "mirror"


@pytest.mark.parametrize("name", DOWNLOADED)
def test_a_real_entry_downloads_from_a_folder_and_has_its_stated_size(name, shared, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_MIRROR", str(shared))
    entry = catalogue()[name]
    manifest = install(entry, Engine(WHOLE_STORE)).manifest
    assert manifest.credit
    assert entry.size in (None, (manifest.nodes, manifest.edges))
    assert Store("visitor").open(name).network.n_edges == manifest.edges > 0


def test_a_mirror_may_be_a_server(mirror, monkeypatch):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=mirror)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("WALKSCOPE_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        assert fetch(FILE).read_bytes() == CONTENT
        server.shutdown()
    assert fetch(FILE).read_bytes() == CONTENT  # from the cache


def test_being_offline_is_said_plainly(walkscope, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_MIRROR", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(SystemExit, match="may be offline"):
        walkscope("get", "macaque")
    assert WHOLE_STORE.everything() == []


@pytest.mark.parametrize("checksum", ["0" * 64, "git:" + "0" * 40])
def test_a_file_with_the_wrong_checksum_is_not_used(mirror, checksum):
    with pytest.raises(WalkscopeError, match="wrong checksum"):
        fetch(replace(FILE, checksum=checksum))


def test_the_lymph_node_entry_reads_an_archive_of_the_published_shape(mirror):
    """With a stand-in for the archive, of which there is no copy to test."""
    sparse.save_npz(mirror / "A.npz", nx.to_scipy_sparse_array(nx.cycle_graph(5)))
    with zipfile.ZipFile(mirror / "matrices.zip", "w") as archive:
        for member in ("A_HVor.npz", "A_LN.npz"):
            archive.write(mirror / "A.npz", f"Adjacency_matrices/{member}")
    blob = subprocess.check_output(["git", "hash-object", mirror / "matrices.zip"], text=True).strip()
    entry = replace(catalogue()["lymph-node"], downloads={"network": Download("matrices.zip", "", f"git:{blob}")})
    assert install(entry, Engine(WHOLE_STORE)).network.n_edges == 5


def test_the_first_start_downloads_nothing_and_ends_with_the_large_conduit():
    assert not any(catalogue()[name].downloads for name in demos())
    assert demos()[-1] == "conduit"


@pytest.mark.parametrize("name", ["conduit-small", "hcn", "pcn", "geometric", "regular", "er"])
def test_the_lymph_node_papers_networks_count_hops(name):
    assert install(catalogue()[name], Engine(WHOLE_STORE)).network.lengths is None

import io
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from precompute.actions.recordings import ImportRecordings, add_bands
from precompute.entry import find_entry, install
from precompute.pipeline import applies
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.errors import InputError, NotFoundError
from walkscope.motifs.analyses.motifs import AcrossThresholds, Census, Overexpression
from walkscope.motifs.analyses.places import ApexRatios, Clusters, Instances
from walkscope.motifs.analyses.thresholds import FlowLinks, Weights
from walkscope.motifs.census import census
from walkscope.motifs.clustering import motif_clusters
from walkscope.motifs.flow import Origin
from walkscope.motifs.oscillators import oscillate
from walkscope.motifs.recording import Recording
from walkscope.motifs.thresholds import paper_interval
from walkscope.store.access import WHOLE_STORE, Store

ENGINE = Engine(WHOLE_STORE)


@pytest.fixture
def dense():
    return add_dataset(nx.DiGraph(np.random.default_rng(0).random((14, 14)) * (1 - np.eye(14))))


def test_a_dense_matrix_is_read_at_the_papers_thresholds(dense):
    arcs, interval = dense.network.arcs, paper_interval(dense.network.arcs)
    assert ENGINE.result(Census().on(dense)).value["count"].tolist() == list(census(arcs > interval.middle).values())
    found = ENGINE.result(Clusters().on(dense)).value
    assert found.instances == motif_clusters(arcs, 78, thresholds=interval).instances
    single = ENGINE.result(Clusters(motif="bi-fan", threshold=0.7).on(dense)).value
    assert single.instances == motif_clusters(arcs, 204, thresholds=0.7).instances


def test_methods_name_the_real_parameters(dense):
    interval = paper_interval(dense.network.arcs)
    span = f"from {interval.low:.6g} to {interval.high:.6g}"
    expected = {
        Overexpression(null="degrees", networks=100, seed=4): ["100 random networks", "out-degree only", "seed 4"],
        AcrossThresholds(networks=100): [span],
        ApexRatios(): ["motif 78", span],
        Clusters(k=3, motif=38): ["feed-forward loop", span, "3 clusters"],
        Census(threshold=0.25): ["above 0.25"],
    }
    for analysis, phrases in expected.items():
        result = ENGINE.result(analysis.on(dense))
        assert [phrase for phrase in phrases if phrase not in result.methods()] == []
        assert isinstance(analysis, Census) or result.figures()


def test_the_default_motif_is_one_that_the_network_has():
    dataset = add_dataset(nx.DiGraph([(0, 1), (0, 2), (1, 2), (2, 3)]))
    found = ENGINE.result(Instances().on(dataset)).value
    assert (found.examples.tolist(), found.arcs.tolist()) == ([[0, 1, 2]], [[0, 1], [0, 2], [1, 2]])
    np.testing.assert_allclose(ENGINE.result(ApexRatios().on(dataset)).value.ratios, [0, 0, 1, 0])
    with pytest.raises(InputError, match="made from recordings"):
        ENGINE.result(FlowLinks().on(dataset))


def test_an_undirected_network_stays_undirected_in_its_null():
    dataset = add_dataset(nx.karate_club_graph())
    table = ENGINE.result(Overexpression(null="degrees", networks=100).on(dataset)).value
    assert table["motif"][table["random_mean"] > 0].tolist() == [78, 238]


def test_bands_are_refused_together_and_added_once():
    recordings, options = (
        [Recording.from_array(oscillate(np.eye(3, k=1), 6, epochs=8), 128)],
        {"channels": None, "epoch": None},
    )
    with pytest.raises(InputError, match="Nyquist"):
        add_bands(ENGINE, recordings, "rest", ["theta", "60-70"], **options)
    assert WHOLE_STORE.datasets() == []
    for _ in range(2):
        add_bands(ENGINE, recordings, "rest", ["theta", "5-7"], **options)
    assert [each.name for each in WHOLE_STORE.datasets()] == ["rest-theta", "rest-5-7Hz"]


def test_the_command_line_goes_from_a_table_to_exports(tmp_path, walkscope):
    signals = oscillate(np.eye(7, k=1), 6, epochs=1, seconds=120)[0]
    channels = ["Fpz", "Fz", "FCz", "Cz", "CPz", "Pz", "Oz"]
    pd.DataFrame(signals.T, columns=channels).assign(ref=0).to_csv(tmp_path / "rest.csv")
    command = ["recordings", tmp_path / "rest.csv", "--rate", 128, "--band", "theta", "--only", "motif-nulls,motifs"]
    with pytest.raises(SystemExit, match=r"'ref' of rest\.csv is flat"):
        walkscope(*command)

    assert "rest-theta is ready" in walkscope(*command, "--exclude", "ref", "--montage", "10-20")
    assert WHOLE_STORE.open("rest-theta").manifest.has_positions
    flow, motifs = (pd.read_csv(io.StringIO(walkscope("export", "rest-theta", name))) for name in ("flow", "motifs"))
    assert set(zip(flow["source"][:6], flow["target"][:6], strict=True)) == set(pairwise(channels))
    dataset = WHOLE_STORE.open("rest-theta")
    arcs, floor = dataset.network.arcs, Origin.of(dataset.manifest.report).noise_floor
    assert dict(zip(motifs["motif"], motifs["count"], strict=True)) == census(arcs > paper_interval(arcs, floor).middle)
    assert ENGINE.result(Weights().on(dataset)).value.interval.low == floor < arcs.data.min()
    assert {"z", "null", "threshold"} <= set(motifs)


@pytest.mark.parametrize(("band", "axis"), [("theta", 0), ("alpha2", 1)])
def test_the_offline_demo_is_labelled_and_splits_into_its_halves(band, axis):
    dataset = install(find_entry(f"oscillators-{band}"), ENGINE)
    assert (dataset.manifest.nodes, dataset.manifest.simulated) == (78, True)
    assert [each.answer for each in Origin.of(dataset.manifest.report).verdicts] == [True, True]
    labels = ENGINE.result(Clusters().on(dataset)).value.labels
    assert abs(np.corrcoef(labels, dataset.network.positions[:, axis] > 0)[0, 1]) > 0.8
    assert applies(AcrossThresholds(), Engine(WHOLE_STORE).context(dataset))


def test_the_real_eeg_keeps_few_links_in_theta_and_more_in_alpha2(shared, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_MIRROR", str(shared))
    assert [install(find_entry(f"eeg-{band}"), ENGINE).network.n_edges for band in ("theta", "alpha2")] == [6, 139]


def test_a_visitors_eeglab_uploads_become_their_private_dataset(shared):
    store, paths = Store("someone"), sorted((shared / "brain").glob("eeglab_*"))
    places, *files = (store.receive(path.name, io.BytesIO(path.read_bytes()), path.stat().st_size).id for path in paths)
    action = ImportRecordings(files=files, positions=places, stem="task", bands=["beta"], channels=["Fz", "Cz", "Oz"])
    with pytest.raises(NotFoundError):
        action.check(Store("another"))
    network = store.open(*action.perform(Engine(store))).network
    assert network.names.tolist() == ["Fz", "Cz", "Oz"]
    assert (np.diff(network.positions[:, 1]) < 0).all()
    assert ([each.name for each in store.datasets()], Store("another").datasets()) == (["task-beta"], [])

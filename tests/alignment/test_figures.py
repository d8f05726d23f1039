import networkx as nx
import numpy as np
import pytest

from precompute.entry import find_entry, install
from walkscope.alignment.align import align
from walkscope.alignment.analyses import Align, biological_role
from walkscope.alignment.figures.networks import pair_figure
from walkscope.alignment.figures.similarity import sides, similarity_figure
from walkscope.alignment.inputs import Options
from walkscope.alignment.microbiome import simulated_pair
from walkscope.alignment.placing import joint_layout
from walkscope.analysis import Engine
from walkscope.readers.read import from_networkx
from walkscope.store.access import WHOLE_STORE


def test_the_heatmap_shows_block_means_and_then_single_pairs():
    g, h = (from_networkx(nx.gnm_random_graph(n, 2 * n, seed=n)).network for n in (600, 250))
    values = np.random.default_rng(0).random((600, 250))
    alignment = align(g, h, Options(method="minaa", beta=0.3), biological=values)
    whole = similarity_figure(alignment, "overall", *sides(alignment, "file"), ("g", "h"))
    np.testing.assert_allclose(
        whole.data[0].z, 1 - alignment.overall_costs.reshape(300, 2, 250).mean(axis=1), atol=1e-6
    )

    part = similarity_figure(alignment, "biological", *sides(alignment, "match", (10, 20, 15, 9999)), ("g", "h"))
    rows, columns = alignment.matches[10:20, 0], alignment.matches[15:, 1]
    np.testing.assert_allclose(part.data[0].z, 1 - values[np.ix_(rows, columns)] / values.max(), atol=1e-6)
    marks = part.data[1]
    assert list(zip(marks.y, marks.x, strict=True)) == list(zip(g.names[rows[5:]], h.names[columns[:5]], strict=True))


def test_the_picture_has_each_edge_by_its_fate_and_partners_in_one_place():
    pair = simulated_pair()
    alignment = align(pair.before, pair.after, Options(method="names"))
    in_g, in_h = positions = joint_layout(alignment)
    np.testing.assert_array_equal(in_g[alignment.matches[:, 0]], in_h[alignment.matches[:, 1]])
    lines = {trace.name: trace.x for trace in pair_figure(alignment, positions, ("a", "b")).data}
    assert len(lines["Lost (only in G)"]) == 3 * alignment.quality.lost_edges
    assert len(lines["Sign flipped"]) == 6 * alignment.quality.sign_flipped_edges
    assert np.nanmax(lines["Lost (only in G)"]) < 0 < np.nanmin(lines["Gained (only in H)"])


@pytest.mark.parametrize("threshold", [0, 1])
def test_names_stay_text_and_no_pairs_is_no_fault(threshold):
    g = from_networkx(nx.path_graph(['<a href="x">%{z}</a>', "b", "c"])).network
    alignment = align(g, g, Options(threshold=threshold))
    titles = ("<a href='y'>", "h")
    figures = [
        pair_figure(alignment, joint_layout(alignment), titles),
        similarity_figure(alignment, "topological", *sides(alignment, "name"), titles),
    ]
    assert not any("<a " in str(figure.to_dict()) for figure in figures)


def test_the_real_pair_comes_with_its_biological_matrix(shared, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_MIRROR", str(shared))
    engine = Engine(WHOLE_STORE)
    g, h = (install(find_entry(name), engine) for name in ("nonsmoker", "smoker"))
    (biology,) = WHOLE_STORE.attachments(h, biological_role("nonsmoker"))
    analysis = Align(method="minaa", beta=0.85, threshold=0.5, is_similarity=True)
    assert engine.result(analysis.on(g, h, biology)).value.alignment.quality.total_cost == pytest.approx(
        10.0745, abs=1e-4
    )

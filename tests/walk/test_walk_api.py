import doctest
import inspect
from contextlib import suppress

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm
from scipy.spatial.distance import pdist

from tests.walk.vessels import awkward, generator, tubes
from walkscope import GraphObject, InputError, WalkscopeWarning
from walkscope.api.walk_objects import FlowWalk, Walk
from walkscope.centrality import gmfpt as gmfpt_module
from walkscope.communities import timed
from walkscope.communities.analyses.timed import TimedDiffusion, TimedEntryAndExit
from walkscope.generators.capillaries import capillary_bed
from walkscope.generators.voronoi import conduit
from walkscope.progress import silent
from walkscope.walk import drainage
from walkscope.walk.boundary import file_boundary, suggested_ends
from walkscope.walk.drainage import Drainage
from walkscope.walk.medium import medium_of, slowest_modes
from walkscope.walk.timed import TimedWalk
from walkscope.walk.vessels import NoLengthsError


def test_steps_follow_the_arrows_unless_told_otherwise():
    g = GraphObject.from_networkx(nx.DiGraph([("a", "b"), ("b", "c")]))
    assert g.field("b", 1).tolist() == g.walk("steps").field("b", 1).tolist() == [0, 0, 1]
    assert g.walk(direction="against").field("b", 7).tolist() == [1, 0, 0]
    assert g.walk(direction="ignore").field("b", 1) == pytest.approx([0.5, 0, 0.5])
    assert g.walk().time_to(["c"]).tolist() == [2, 1, 0]
    assert g.walk(direction="ignore").time_to("c") == pytest.approx([4, 3, 0])
    assert g.field({"a": 3, "b": 1}, 1).tolist() == [0, 0.75, 0.25]
    for ignoring in (g.relaxation_time, lambda: g.centrality("closeness")):
        with pytest.warns(WalkscopeWarning, match="ignores the direction"):
            ignoring()


@pytest.mark.parametrize("directed", [False, True])
def test_pagerank_and_the_degrees_are_those_of_networkx(directed):
    graph = nx.gnp_random_graph(30, 0.08, seed=2, directed=directed)
    nx.set_edge_attributes(graph, {edge: 1 + sum(edge) % 4 for edge in graph.edges}, "weight")
    g = GraphObject.from_networkx(graph)
    np.testing.assert_allclose(g.centrality("pagerank"), list(nx.pagerank(graph, tol=1e-13, max_iter=999).values()))
    assert g.centrality("in-degree").tolist() == [count for _, count in graph.to_directed().in_degree]
    assert g.centrality("out_degree").tolist() == [count for _, count in graph.to_directed().out_degree]


def test_lengths_and_radii_now_change_the_times():
    network = awkward(0)
    segments = network.segments
    longer = GraphObject(tubes(segments.ends, 2 * segments.lengths, 0.7 * segments.radii, weights=segments.weights))
    for model, factor in (("steps", 1), ("crawl", 2), ("diffusion", 4)):
        tau = GraphObject(network).walk(model).relaxation_time()
        assert longer.walk(model).relaxation_time() == pytest.approx(factor * tau)


def test_a_unit_gives_a_laboratory_s_numbers():
    in_mm = GraphObject(tubes([(0, 1)], 0.13, 0.005))
    assert in_mm.walk("crawl", speed=13, unit="mm").time_to("1")[0] == pytest.approx(600)
    assert in_mm.walk("diffusion", diffusivity=100, unit="mm").time_to("1")[0] == pytest.approx(130**2 / 200)
    flow = in_mm.walk("flow", pressures={"0": 16, "1": 15}, viscosity=3, unit="mm")
    cubic_metres_a_second = np.pi * 5e-6**4 * 133.322387 / (8 * 3e-3 * 130e-6)
    assert flow.flows == pytest.approx([cubic_metres_a_second * 1e12 * 60])
    assert flow.speeds == pytest.approx([130 / flow.mean_transit_time])
    driven = in_mm.walk("flow", pressures={"1": 15}, inflows={"0": flow.flows[0]}, unit=1000)
    assert driven.pressures == pytest.approx([16, 15])
    assert in_mm.walk("crawl", speed=13).time_to("1")[0] == pytest.approx(0.01)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("run", {}, "no model"),
        ("steps", {"speed": 2}, "has no speed"),
        ("crawl", {"pressures": {"0": 1}}, "has no pressures"),
        ("flow", {"turning": 1}, "has no turning"),
        ("crawl", {"speed": 0}, "speed"),
        ("steps", {"direction": "up"}, "direction"),
        ("flow", {}, "needs inlets and outlets"),
        ("flow", {"pressures": {"0": 1, "nowhere": 0}}, "nowhere"),
        ("flow", {"pressures": {"0": 1, "1": 0}, "blocked": [999]}, "blocked segment"),
    ],
)
def test_what_cannot_be_is_refused(model, options, message):
    with pytest.raises(InputError, match=message):
        GraphObject(awkward(0)).walk(model, **options)


def test_an_outlet_that_no_inlet_reaches_is_named():
    with pytest.warns(WalkscopeWarning, match="Nothing flows at 41"):
        GraphObject(awkward(0)).walk("flow", pressures={"0": 60, "39": 15, "41": 15})


@pytest.mark.parametrize("model", ["crawl", "diffusion"])
@pytest.mark.parametrize("eliminates", [True, False])
def test_the_search_time_is_the_mean_of_the_times_to_each_node(model, eliminates, monkeypatch):
    if not eliminates:
        monkeypatch.setattr(gmfpt_module, "DENSE_NODES", 0)
        monkeypatch.setattr(gmfpt_module, "order_elimination", lambda *_: None)
    network = awkward(1, 14)
    rates, capacities = generator(network, model, 3)
    found = GraphObject(network).walk(model, **{"speed" if model == "crawl" else "diffusivity": 3}).search_times()
    for node in range(14):
        others = np.delete(np.arange(14), node)
        times = np.linalg.solve(-rates[np.ix_(others, others)], np.ones(13))
        assert found[node] == pytest.approx(capacities[others] @ times / capacities[:14].sum(), rel=1e-4)
    assert np.isnan(found[14:]).all()


def test_a_long_segment_divides_the_communities_that_steps_cannot_tell():
    ring = list(nx.cycle_graph(60).edges)
    lengths = [40 if set(edge) in ({6, 7}, {26, 27}) else 1 for edge in ring]
    radii = [0.1 if length > 1 else 1 for length in lengths]
    labels = GraphObject(tubes(ring, lengths, radii)).walk("diffusion").communities(2)
    assert np.flatnonzero(labels == 1).tolist() == list(range(7, 27))


@pytest.mark.parametrize(("t", "projected"), [(0.3, True), (30, False)])
def test_the_diffusion_space_has_the_distances_between_the_walks(t, projected):
    network = awkward(3)
    medium = medium_of(network, "crawl")
    space = timed._space(TimedWalk(medium), slowest_modes(medium, 6), np.arange(40), t, 0, silent)
    rates, capacities = generator(network, "crawl")
    exact = pdist(expm(t * rates[:40, :40]) / np.sqrt(capacities[:40]))
    ratios = (pdist(space.points) / exact)[exact > 0.1 * exact.max()]
    assert space.projected == projected
    assert ratios.std() / ratios.mean() < (0.1 if projected else 0.01)


@pytest.mark.filterwarnings("ignore::walkscope.errors.WalkscopeWarning")
def test_entry_and_exit_in_real_time_follow_their_definition():
    network = awkward(2)
    g, partition = GraphObject(network), TimedDiffusion(model="diffusion", diffusivity=2, k=3)
    labels, crossing = g.result(partition).value.labels[:40], g.result(TimedEntryAndExit(partition=partition)).value
    for t in (0.123, 4.5, 77, 1e5):
        power = expm(t * generator(network, "diffusion", 2)[0][:40, :40])
        exact = [[power[np.ix_(side, ~side)].mean() for side in (labels != c, labels == c)] for c in range(3)]
        np.testing.assert_allclose(np.vstack(crossing.at([t])).T, exact, rtol=1e-4)


def test_the_modes_of_a_drainage_change_nothing(monkeypatch):
    monkeypatch.setattr(drainage, "QUICK_ANIMATION", 0)
    adjacency = conduit(1_000).adjacency
    plain = Drainage(adjacency, [5, 77])
    quick, times = Drainage(adjacency, [5, 77], modes=plain.slow_modes()), plain.frame_times(0)
    assert plain.slow_modes().steps_until_omitted(1e-6) < times[-1] / 10
    for field, exact in zip(quick.frames(0, times), plain.frames(0, times), strict=True):
        assert np.abs(field - exact).sum() < 1e-4


def test_the_widest_open_ends_are_suggested():
    star = tubes([(0, leaf) for leaf in range(1, 9)], 1, [1, 2, 3, 9, 4, 5, 6, 7])
    assert [side.tolist() for side in suggested_ends(star)] == [[4], [3, 5, 6, 7, 8]]
    with pytest.raises(InputError, match="no two open ends"):
        suggested_ends(tubes(list(nx.cycle_graph(4).edges), 1, 1))


def test_the_simulated_mesentery_gives_its_own_values_back():
    network = capillary_bed()
    flow, columns = GraphObject(network).walk("flow", unit="µm"), network.segments.centre_lines.columns
    np.testing.assert_allclose(np.abs(flow.flows), columns["Flow"][::2], rtol=1e-6)
    assert (np.nanmin(flow.pressures), np.nanmax(flow.pressures)) == pytest.approx((15, 60))
    assert [len(side) for side in (file_boundary(network).inlets, file_boundary(network).outlets)] == [1, 1]


def test_the_mesentery_flows_as_its_file_says(shared):
    g = GraphObject.read(shared / "spatial/Flow2AmiraPressure.am", unit="um")
    columns, flows = g.network.segments.centre_lines.columns, g.walk("flow", unit="µm").flows
    assert (flows > 0).mean() == pytest.approx(0.985, abs=0.001)
    assert np.corrcoef(np.log(np.abs(flows)), np.log(columns["Flow"][::2]))[0, 1] == pytest.approx(0.977, abs=0.001)
    pd.testing.assert_series_equal(g.table("perfusion").flow_nl_per_min, pd.Series(flows), check_names=False)


def test_the_tables_and_the_report_speak_in_units(tmp_path):
    g = GraphObject(capillary_bed())
    blocked = g.table("perfusion", blocked=[3])
    assert (blocked.flow_nl_per_min[3], blocked.change_in_flow_percent[3]) == (0, -100)
    assert g.table("transit-times").time_s[0] == g.walk("flow", unit="µm").mean_transit_time
    curves = g.table("walk-curves", model="crawl", start="0")
    assert list(curves) == ["t_s", "distance_to_stationary", "mean_squared_displacement_um2"]
    crawl = g.walk("crawl", unit="µm")
    np.testing.assert_allclose(curves.iloc[:, 2], crawl.mean_squared_displacement("0", curves.t_s))
    np.testing.assert_allclose(g.table("walk", model="crawl", start="0", t=600).probability, crawl.field("0", 600))
    g.export(tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text()
    assert all(words in report for words in ("viscosity of 3 cP", "nl/min", "Cells crawl at 13 µm/min"))


@pytest.mark.parametrize("kind", [Walk, FlowWalk])
def test_the_examples_of_a_walk_s_members_hold(kind):
    karate = GraphObject.from_networkx(nx.karate_club_graph(), unweighted=True)
    members = [kind, *(member for name, member in vars(kind).items() if not name.startswith("_"))]
    text = "\n\n".join(texts := [inspect.getdoc(member) for member in members])
    names = {"karate": karate, "nx": nx, "np": np, "pd": pd, "GraphObject": GraphObject}
    assert all(">>>" in each for each in texts)
    assert (
        doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, names, kind.__name__, None, 0)).failed
        == 0
    )


def test_no_size_is_made_up_where_all_are_zero():
    edges = pd.DataFrame({"source": list("ab"), "target": list("bc"), "length": 2.0, "r": 0.0})
    g = GraphObject.read(edges, radius="r")
    assert g.network.segments.radii is None and "Every radius is 0, so none is used." in g.report.sentences()


def test_a_crawl_through_tracing_points_is_cautioned(tmp_path):
    points = "".join(f"{n} 3 {n / 2} 0 0 1 {n - 1 or -1}\n" for n in range(1, 202))
    (path := tmp_path / "branch.swc").write_text(points)
    traced = GraphObject.read(path)
    with pytest.warns(WalkscopeWarning, match="far too long until the chains are contracted"):
        assert traced.walk("crawl", speed=1).time_to("201")[0] == pytest.approx(200 * 100)
    assert GraphObject.read(path, contract_chains=True).walk("crawl", speed=1).time_to("201")[0] == pytest.approx(100)


@pytest.mark.parametrize("column", ["length", "radius"])
@pytest.mark.parametrize(("value", "cause"), [(0, "Gave 1 edge of {} 0"), (np.nan, "not used as the {}. Row 2")])
def test_a_zero_or_missing_size_in_the_file_is_named(column, value, cause):
    edges = pd.DataFrame({"source": list("abc"), "target": list("bcd"), "length": 2.0, "radius": 1.0})
    edges.loc[1, column] = value
    g = GraphObject.read(edges)
    with pytest.warns(WalkscopeWarning, match=cause.format(column)), suppress(NoLengthsError):
        g.walk("diffusion")
    if g.network.segments.lengths is not None:
        with pytest.warns(WalkscopeWarning, match=cause.format(column)):
            g.table("outlets", model="diffusion", outlets="0")

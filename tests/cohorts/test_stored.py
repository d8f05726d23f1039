"""Cohorts in the store: the command, the catalogue, edits, and the hosted rules."""

import io
import xml.etree.ElementTree as xml
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from precompute.actions.cohorts import MakeMeanNetworks, ReadCohort
from precompute.entry import catalogue, install
from precompute.pipeline import draw_cohort
from tests.cohorts.samples import brains, write_experiment, write_graphs, write_vessels
from tests.harness import add_dataset
from walkscope import Cohort, GraphObject, InputError
from walkscope.analysis import Engine
from walkscope.cohorts.analyses.differences import GroupDifferences
from walkscope.cohorts.analyses.measures import SpecimenMeasures
from walkscope.cohorts.picture import stored_picture
from walkscope.cohorts.storage import change_sheet, join_datasets, read_cohort, specimens_of
from walkscope.errors import NotAllowedError, NotFoundError
from walkscope.generators.classics import karate
from walkscope.generators.vessels import vessel_bed
from walkscope.readers.options import DEFAULTS, ReadOptions
from walkscope.store.access import WHOLE_STORE, Store, remove_expired
from walkscope.writers.tables import to_csv

pytestmark = pytest.mark.filterwarnings("ignore::walkscope.errors.WalkscopeWarning")


def stored(paths, store=WHOLE_STORE):
    return read_cohort(store, store.create("lab", kind="cohort", files={path.name: path for path in paths}), DEFAULTS)


def stored_brains(folder, store=WHOLE_STORE):
    stack, groups = brains(4)
    np.save(folder / "stack.npy", stack)
    (folder / "groups.txt").write_text("\n".join(groups))
    return stored([folder / "stack.npy", folder / "groups.txt"], store)


@pytest.mark.slow
def test_one_command_goes_from_a_sheet_to_tables_figures_and_a_report(tmp_path, walkscope):
    sheet = write_experiment(tmp_path / "lab")
    sheet.write_text(sheet.read_text().replace("treated", "=a<b & $c$"))
    said = walkscope("cohort", sheet, "-o", tmp_path / "out")
    assert "No difference between =a<b & $c$ and control holds" in said

    in_memory = Cohort.read(sheet)
    for name, table in {"specimens": in_memory.measures(), "differences": in_memory.compare()}.items():
        written = (tmp_path / "out" / f"{name}.csv").read_text()
        assert written == to_csv(table.reset_index()) == walkscope("export", "samples", name)
    assert in_memory.measures()["cage"].tolist() == ["A"] * 8
    texts = [
        "".join(each.itertext()) for each in xml.parse(tmp_path / "out/figures/clustering.svg").iterfind(".//{*}text")
    ]
    assert {"Clustering", "control (n = 4)", "=a<b & $c$ (n = 4)"} <= set(texts)
    report = (tmp_path / "out" / "report.html").read_text()
    assert "over all 70 relabellings of the specimens" in report
    assert "=a<b" not in report
    assert walkscope("export", "samples", "report") == report

    walkscope("cohort", sheet, "-o", tmp_path / "out")
    assert [each.name for each in WHOLE_STORE.listed()] == ["samples"]
    assert "8 specimens" in walkscope("list")
    pd.testing.assert_frame_equal(Cohort.open("samples").compare(), in_memory.compare())


def test_the_command_refuses_a_missing_file_and_a_group_of_one(tmp_path, walkscope):
    sheet = write_experiment(tmp_path / "lab", 2)
    (sheet.parent / "m4.csv").unlink()
    with pytest.raises(SystemExit, match=r'names "m4\.csv"'):
        walkscope("cohort", sheet)
    assert WHOLE_STORE.everything() == []
    (sheet.parent / "m4.csv").write_text("")
    with pytest.raises(SystemExit, match=r'"treated" has only one specimen.*"m4" is left out.*empty'):
        walkscope("cohort", sheet)


def test_edited_groups_keep_the_measures_and_outlast_another_reading(tmp_path):
    cohort, engine = (
        stored(write_graphs(tmp_path, ["wt_1.csv", "wt_2.csv", "ko_1.csv", "ko_2.csv"])),
        Engine(WHOLE_STORE),
    )
    before = engine.result(GroupDifferences().on(cohort)).table()
    swapped = [replace(row, group={"wt": "ko", "ko": "wt"}[row.group]) for row in specimens_of(cohort).rows]
    cohort = change_sheet(WHOLE_STORE, cohort, lambda _: swapped)
    assert engine.has(SpecimenMeasures().on(cohort))
    np.testing.assert_allclose(
        engine.result(GroupDifferences().on(cohort)).table()["difference"], -before["difference"]
    )

    cohort = join_datasets(WHOLE_STORE, cohort, [club := add_dataset(karate(), "club")], "wt")
    WHOLE_STORE.remove(club)
    cohort = read_cohort(WHOLE_STORE, cohort, ReadOptions(directed=True))
    specimens = specimens_of(cohort)
    assert [row.group for row in specimens.rows] == ["wt", "wt", "ko", "ko", "wt"]
    assert specimens.table()["remark"].tolist() == ["", "", "", "", "undirected, not directed"]
    assert specimens.network(specimens.rows[-1].source).n_edges == 78
    assert not engine.has(SpecimenMeasures().on(cohort))


def test_a_cohort_is_one_private_upload_that_expires_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_VISITOR_FILES", "2")
    owner, other = Store("owner"), Store("other")
    cohort = stored_brains(tmp_path, owner)
    draw_cohort(Engine(owner), cohort)
    assert (len(owner.listed()), owner.datasets(), other.everything()) == (1, [], [])
    with pytest.raises(NotFoundError):
        ReadCohort.of(cohort, DEFAULTS).check(other)

    guest = Store("other", [owner.share(cohort)])
    assert stored_picture(guest, guest.open(cohort.id)).manifest.expires == cohort.manifest.expires
    with pytest.raises(NotAllowedError):
        change_sheet(guest, cohort, list)
    remove_expired(float("inf"))
    assert WHOLE_STORE.everything() == []


def test_an_uploaded_sheet_can_name_only_uploads(tmp_path):
    paths = write_graphs(tmp_path, ["a.csv", "private.csv"])
    (tmp_path / "samples.csv").write_text(f"file,group\na.csv,x\n{paths[1]},x\n../../private.csv,y\n")
    table = specimens_of(stored([paths[0], tmp_path / "samples.csv"], Store("visitor"))).table()
    assert table["remark"].str.contains("there is no such file").tolist() == [False, True, True]


@pytest.mark.slow
def test_each_groups_mean_network_becomes_a_dataset_of_equal_density(tmp_path):
    cohort = stored_brains(tmp_path)
    for _ in range(2):
        MakeMeanNetworks(dataset=cohort.id, density=0.5).perform(Engine(WHOLE_STORE))
    made = {each.name: each.network for each in WHOLE_STORE.datasets()}
    assert list(made) == ["lab, mean of patient, top 50%", "lab, mean of control, top 50%"]
    means = brains(4)[0][:4].mean(axis=0)[np.triu_indices(12, 1)]
    np.testing.assert_allclose(np.sort(made["lab, mean of control, top 50%"].weights), np.sort(means)[-33:])
    with pytest.raises(InputError, match="is a cohort of specimens"):
        GraphObject.open("lab").n_nodes  # noqa: B018


@pytest.mark.slow
def test_the_simulated_cohort_differs_in_radius_and_flow_alone(walkscope):
    walkscope("get", "narrowed-vessels")
    assert WHOLE_STORE.open("narrowed-vessels").manifest.simulated
    tests = pd.read_csv(io.StringIO(walkscope("export", "narrowed-vessels", "differences")), index_col="measure")
    assert set(tests.query("q <= 0.05").index) == {"mean_radius", "volume", "volume_density", "flow", "transit_time"}


@pytest.mark.slow
def test_the_catalogues_connectomes_give_the_published_set(shared, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_MIRROR", str(shared))
    install(catalogue()["schizophrenia"], Engine(WHOLE_STORE))
    edges = Cohort.open("schizophrenia").differing_edges("control", "patient")
    assert (len(edges), edges["p"].nunique(), edges["target label"][0]) == (40, 1, "Postcentral_L")


@pytest.mark.slow
def test_the_mycelia_have_their_authors_total_lengths(shared, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_MIRROR", str(shared))
    install(catalogue()["mycelia"], Engine(WHOLE_STORE))
    measures = Cohort.open("mycelia").measures().query("group == 'Resinicium bicolor'")
    np.testing.assert_allclose(measures["total_length"] / 1000, [9355.5, 6916.5, 8925.3, 7042.0], atol=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--compare", "after,before", "--walk", "diffusion", "--diffusivity", "100"]])
def test_matched_specimens_are_compared_region_by_region(tmp_path, walkscope, flags):
    narrowing = {"before": 0, "during": 0.1, "after": 0.3}
    for animal in range(3):
        for time, narrowed_by in narrowing.items():
            write_vessels(tmp_path, f"m{animal}_{time}", vessel_bed(50, narrowed_by=narrowed_by, seed=animal))
    walkscope("cohort", *tmp_path.glob("*.csv"), "--by", "region", "--unit", "um", "-o", tmp_path / "out", *flags)
    tests = pd.read_csv(tmp_path / "out" / "differences.csv", index_col=["measure", "region"])
    radii = tests.loc["mean_radius"]
    assert radii.index.tolist() == ["core", "rim"]
    np.testing.assert_allclose(radii["mean after"] / radii["mean before"], 0.7)
    np.testing.assert_allclose(radii["p"], 2 / 2**3 if flags else 6 / 6**3)
    assert tests.loc["relaxation_time", ["unit", "p"]].to_numpy().tolist() == [["s" if flags else "steps", 1]] * 2


@pytest.mark.slow
def test_the_command_takes_the_measures_and_what_drives_the_flow(tmp_path, walkscope):
    for animal in range(2):
        for group, narrowed_by in {"control": 0, "treated": 0.3}.items():
            write_vessels(tmp_path, f"{group}_{animal}", vessel_bed(50, narrowed_by=narrowed_by, seed=animal))

    def tested(pressure_drop, viscosity):
        flags = ["--measures", "flow, mean_radius", "--pressure-drop", pressure_drop, "--viscosity", viscosity]
        walkscope("cohort", *tmp_path.glob("*.csv"), "--unit", "um", "-o", tmp_path / "out", *flags)
        return pd.read_csv(tmp_path / "out" / "differences.csv", index_col="measure")

    first, second = tested(10, 3), tested(40, 6)
    assert set(first.index) == {"flow", "mean_radius"}
    assert first.loc["flow", "mean treated"] == pytest.approx(0.7**4 * first.loc["flow", "mean control"])
    assert second.loc["flow", "mean control"] == pytest.approx(2 * first.loc["flow", "mean control"])

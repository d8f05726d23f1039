"""Files as an experiment leaves them, into a cohort."""

import shutil
import zipfile

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import tifffile
from scipy.io import savemat

from tests.cohorts.samples import brains, write_experiment, write_graphs, write_vessels
from walkscope import Cohort, GraphObject, InputError, WalkscopeWarning
from walkscope.cohorts.files import holds_cohort
from walkscope.cohorts.naming import guessed_groups
from walkscope.errors import LimitError
from walkscope.generators.vessels import vessel_bed
from walkscope.images.phantoms import vessel_tree


def zipped(folder, target):
    with zipfile.ZipFile(target, "w") as archive:
        for path in folder.rglob("*.*"):
            archive.write(path, f"export/{path.relative_to(folder).as_posix()}")
    return target


@pytest.mark.parametrize(
    ("files", "groups", "pairs"),
    [
        ("wt_1 WT_2 ko_1 ko_2", "wt wt ko ko", ""),
        ("2024-scan-ctrl1 2024-scan-ctrl2 2025-scan-drug1 2025-scan-drug2", "ctrl ctrl drug drug", ""),
        ("sham/a sham/b stroke/a stroke/b", "sham sham stroke stroke", ""),
        (
            "mouse1_sham mouse1_stroke mouse2_sham mouse2_stroke",
            "sham stroke sham stroke",
            "mouse1 mouse1 mouse2 mouse2",
        ),
        ("pre_1 pre_2 post_1 post_2", "pre pre post post", "1 2 1 2"),
        ("m1_day0 m1_day7 m2_day0 m2_day7 m3_day0 m3_day7", "day0 day7 " * 3, "m1 m1 m2 m2 m3 m3"),
        ("Pi-18C-day-8-002 Pi-18C-day-8-003 Rb_ctrl1_d8_2 Rb_ctrl1_d8_3", "Pi Pi Rb Rb", ""),
        ("sub-01 sub-02 sub-03 sub-04", "", ""),
    ],
)
def test_groups_and_pairs_are_guessed_from_names(files, groups, pairs):
    guessed = guessed_groups([f"{name}.csv" for name in files.split()])
    assert [" ".join(column).split() for column in guessed] == [groups.split(), pairs.split()]


def test_a_sheet_a_folder_and_a_zip_give_one_cohort(tmp_path):
    sheet = write_experiment(tmp_path / "lab", 2)
    expected = Cohort.read(sheet).specimens.drop(columns="file")
    assert expected["group"].to_dict() == {"m1": "control", "m2": "control", "m3": "treated", "m4": "treated"}
    for source in (tmp_path / "lab", zipped(tmp_path / "lab", tmp_path / "lab.zip")):
        pd.testing.assert_frame_equal(Cohort.read(source).specimens.drop(columns="file"), expected)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_sheet_as_a_spreadsheet_saves_it(tmp_path, suffix):
    write_graphs(tmp_path / "nets", ["a.csv", "b.csv", "c.csv", "d.csv"])
    columns = {"Sample ID": ["007", "NA", "3", "4"], "File name": [f"nets\\{name}.csv" for name in "abcd"]}
    table = pd.DataFrame(columns | {"Condition": ["Sham ", "sham", "MCAO", "MCAO"]})
    sheet = tmp_path / f"sheet{suffix}"
    table.to_csv(sheet, sep=";", index=False, encoding="utf-8-sig") if suffix == ".csv" else table.to_excel(
        sheet, index=False
    )
    assert Cohort.read(sheet).specimens["group"].to_dict() == {"007": "Sham", "NA": "Sham", "3": "MCAO", "4": "MCAO"}


def test_groups_follow_the_order_of_a_list_of_files(tmp_path):
    paths = write_graphs(tmp_path, ["z.csv", "y.csv", "b.csv", "a.csv"])
    assert Cohort.read(paths, [1, 1, 2, 2]).specimens["group"].to_dict() == {"z": "1", "y": "1", "b": "2", "a": "2"}
    with pytest.raises(InputError, match="4 specimens, but 3 groups"):
        Cohort.read(paths, [1, 1, 2])


@pytest.mark.parametrize("per_group", [3, 6])
@pytest.mark.parametrize("form", ["first.npy", "last.npy", "last.mat", "array", "list"])
def test_a_stack_is_read_along_its_specimens_even_in_a_cube(tmp_path, form, per_group):
    stack, groups = brains(per_group)
    source = {"array": stack, "list": list(stack)}.get(form, tmp_path / form)
    if form.endswith(".npy"):
        np.save(source, stack if form == "first.npy" else stack.transpose(1, 2, 0))
    elif form.endswith(".mat"):
        savemat(source, {"Mat": stack.transpose(1, 2, 0)})
    mean = Cohort.read(source, groups).mean_network("patient").adjacency.toarray()
    np.testing.assert_allclose(mean + np.eye(12), stack[per_group:].mean(axis=0))


def test_a_matlab_file_may_hold_a_stack_for_each_group_and_the_nodes(tmp_path):
    stack = brains(3)[0].transpose(1, 2, 0)
    nodes = {"labels": np.array(list("abcdefghijkl"), dtype=object), "coords": np.arange(36.0).reshape(12, 3)}
    savemat(tmp_path / "both.mat", {"controls": stack[..., :3], "patients": stack[..., 3:], **nodes})
    with pytest.warns(WalkscopeWarning, match="guessed"):
        cohort = Cohort.read(tmp_path / "both.mat")
    assert repr(cohort) == "<Cohort: 3 controls, 3 patients>"
    assert cohort.mean_network("patients").names[:2] == ["a", "b"]
    assert cohort.mean_network("patients").positions[1].tolist() == [3, 4, 5]
    with pytest.raises(InputError, match="Read it as a cohort"):
        GraphObject.read(tmp_path / "both.mat")


def test_each_specimen_finds_its_own_node_table(tmp_path):
    beds = {name: vessel_bed(40, seed=seed) for seed, name in enumerate(["wt_1", "wt_10", "ko_1", "ko_2"])}
    for name, bed in beds.items():
        write_vessels(tmp_path, name, bed)
    with pytest.warns(WalkscopeWarning, match="Groups were guessed from the names"):
        specimens = Cohort.read(tmp_path)._specimens
    for row in specimens.rows:
        np.testing.assert_allclose(
            specimens.load(row.source).positions, beds[row.name.removesuffix("_edges")].positions
        )
    assert [row.group for row in specimens.rows] == ["ko", "ko", "wt", "wt"]


def test_a_specimen_may_have_the_word_node_in_its_name(tmp_path):
    write_graphs(tmp_path, names := ["atlas_20nodes.csv", "Lymph node.csv", "node_1.csv", "node_2.csv"])
    assert sorted(Cohort.read(tmp_path, list("aabb")).specimens["file"]) == sorted(names)


def test_a_bad_file_is_named_and_stops_no_other(tmp_path):
    sheet = write_experiment(tmp_path, 3)
    (tmp_path / "m2.csv").write_bytes(b"%PDF-1.4")
    with pytest.warns(WalkscopeWarning, match='"m2" is left out.*PDF'):
        assert repr(Cohort.read(sheet)) == "<Cohort: 2 control, 3 treated>"


def test_a_specimen_that_reads_differently_is_marked(tmp_path):
    sheet = write_experiment(tmp_path, 2)
    pd.read_csv(tmp_path / "m3.csv").assign(weight=2.5).to_csv(tmp_path / "m3.csv", index=False)
    with pytest.warns(WalkscopeWarning, match='"m3" reads differently'):
        remarks = Cohort.read(sheet).specimens["remark"]
    assert remarks[remarks != ""].to_dict() == {"m3": "weighted, not unweighted"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,group\nm1.csv,a\ngone.csv,b\n", 'names "gone.csv", but there is no such file'),
        ("file,group\nm1.csv,a\nm1.csv,b\n", '"m1.csv" is listed 2 times'),
        ("file,group\nm1.csv,a\n,b\n", "Specimen 2 of samples.csv has no file"),
        ("file,arm\nm1.csv,a\nm2.csv,b\n", "needs a column titled group"),
    ],
)
def test_a_faulty_sheet_says_what_is_wrong(tmp_path, text, message):
    (sheet := write_experiment(tmp_path, 1)).write_text(text)
    with pytest.raises(InputError, match=message):
        Cohort.read(sheet)


def test_matrices_of_different_sizes_are_marked_and_not_compared_edge_by_edge(tmp_path):
    stack, groups = brains(2)
    for place, matrix in enumerate(stack):
        np.savetxt(tmp_path / f"s{place}.txt", matrix[:11, :11] if place == 3 else matrix)
    with pytest.warns(WalkscopeWarning, match="a matrix of 11 nodes, not a matrix of 12 nodes"):
        cohort = Cohort.read(tmp_path, groups)
    with pytest.raises(InputError, match='"s3" and "s0" have 11 and 12 nodes'):
        cohort.differing_edges("control", "patient")
    with pytest.raises(InputError, match="differ in size: 11 × 11, 12 × 12"):
        Cohort.read([stack[0], stack[1, :11, :11]])


def test_limits_refuse_a_cohort(tmp_path, monkeypatch):
    monkeypatch.setenv("WALKSCOPE_MAX_SPECIMENS", "3")
    with pytest.raises(LimitError, match="3 specimens"):
        Cohort.read(write_graphs(tmp_path, ["a.csv", "b.csv", "c.csv", "d.csv"]))
    monkeypatch.setenv("WALKSCOPE_MAX_COHORT_VALUES", "100")
    np.save(tmp_path / "stack.npy", brains(1)[0])
    with pytest.raises(LimitError, match="100 values"):
        Cohort.read(tmp_path / "stack.npy")


def test_a_drop_is_a_cohort_only_if_it_is_not_one_network(tmp_path):
    def judged(*paths):
        return holds_cohort({path.name: path for path in paths})

    sheet, one = write_experiment(tmp_path / "lab", 2), tmp_path / "one"
    one.mkdir()
    shutil.copy(sheet.with_name("m1.csv"), one / "edges.csv")
    pd.DataFrame({"name": range(20), "group": "a", "file": "x.png"}).to_csv(one / "nodes.csv", index=False)
    np.save(tmp_path / "stack.npy", brains(2)[0])
    np.save(tmp_path / "matrix.npy", nx.to_numpy_array(nx.path_graph(4)))
    np.save(tmp_path / "mask.npy", np.pad(np.ones((6, 2, 2), bool), ((1, 1), (3, 3), (3, 3))))
    assert judged(sheet) and judged(*sheet.parent.glob("m*")) and judged(tmp_path / "stack.npy")
    assert judged(zipped(sheet.parent, tmp_path / "lab.zip"))
    assert not judged(*one.iterdir())
    assert not any(map(judged, [zipped(one, tmp_path / "one.zip"), tmp_path / "matrix.npy", tmp_path / "mask.npy"]))


@pytest.mark.slow
def test_masks_are_specimens_like_any_other(tmp_path):
    (folder := tmp_path / "masks").mkdir()
    phantoms = {
        f"{group}_{seed}": vessel_tree(seed=seed, radius_factor=factor)
        for group, factor in [("control", 1), ("narrowed", 0.7)]
        for seed in (1, 2)
    }
    for name, phantom in phantoms.items():
        tifffile.imwrite(folder / f"{name}.tif", phantom.mask((1, 1, 1)).astype(np.uint8), compression="zlib")
    pd.DataFrame({"file": [f"{name}.tif" for name in phantoms], "group": list("aabb")}).to_csv(
        folder / "samples.csv", index=False
    )
    packed = zipped(folder, tmp_path / "masks.zip")
    assert holds_cohort({"masks.zip": packed})
    measures = Cohort.read(packed, voxel_x=1, voxel_y=1, voxel_z=1, unit="um").measures()
    np.testing.assert_allclose(measures["mean_radius"], [each.mean_radius for each in phantoms.values()], rtol=0.05)
    np.testing.assert_allclose(measures["total_length"], [each.lengths.sum() for each in phantoms.values()], rtol=0.03)

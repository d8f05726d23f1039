"""Masks as programs save them, through the ordinary reading call."""

import base64
import io
import struct
import sys
import zipfile
from dataclasses import replace

import nibabel
import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

from graph_object import Cohort, GraphObject
from walkscope.errors import InputError, LimitError, WalkscopeError
from walkscope.images.phantoms import Phantom
from walkscope.readers.options import ChoiceError, ReadOptions
from walkscope.readers.preview import is_quick, preview
from walkscope.readers.read import read_network
from walkscope.store.access import WHOLE_STORE

VOXEL = (0.5, 0.5, 1.5)
TIPS = np.array([(0, 14, 6), (36, 5, 12), (35, 25, 17)], dtype=float)
FORK = Phantom((42, 30, 24), [np.array([(17.0, 15, 11), tip]) for tip in TIPS], np.array([2.2, 1.8, 1.8]))
MASK = FORK.mask(VOXEL).astype(np.uint8) * 255
SIZES = {"voxel_x": 0.5, "voxel_y": 0.5, "voxel_z": 1.5, "unit": "um"}
IMAGEJ = {"imagej": True, "resolution": (2, 2)}
OME = {"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 1500, "PhysicalSizeZUnit": "nm"}


def read(path, nodes=None, **options):
    return read_network(path, nodes=nodes, options=ReadOptions(**options))


def tiff(path, values=MASK, **keywords):
    tifffile.imwrite(path, values, **keywords)
    return path


def imagej(path, values=MASK, axes="ZYX", unit="micron"):
    return tiff(path, values, **IMAGEJ, metadata={"axes": axes, "spacing": 1.5, "unit": unit})


def nifti(path, values=MASK, kind=nibabel.Nifti1Image):
    image = kind(values.T, np.diag([*VOXEL, 1]))
    image.header.set_xyzt_units("micron")
    nibabel.save(image, path)
    return path


def slices(path, kind="PNG", numbers=None, **keywords):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/mask/._z1.png", "")
        archive.writestr("mask/Thumbs.db", "")
        for z in sorted(numbers or range(len(MASK)), key=str):
            Image.fromarray(MASK[z]).save(content := io.BytesIO(), kind, **keywords)
            archive.writestr(f"mask/z{z + 1}.{kind.lower()}", content.getvalue())
    return path


def page_by_page(path):
    for plane in MASK:
        tifffile.imwrite(path, plane, append=True)
    return path


def assert_is_the_fork(network):
    assert (network.n_nodes, network.n_edges, network.unit) == (4, 3, "µm")
    assert network.segments.lengths.sum() == pytest.approx(FORK.lengths.sum(), rel=0.03)
    assert sorted(network.segments.radii) == pytest.approx(sorted(FORK.radii), rel=0.05)
    assert np.linalg.norm(network.positions[:, None] - TIPS, axis=2).min(axis=0).max() < 2
    assert network.segments.centre_lines.lengths == pytest.approx(network.segments.lengths)


def question(path, **options):
    with pytest.raises(ChoiceError) as asked:
        read(path, **options)
    return asked.value.option, str(asked.value)


WITH_SIZES = {
    "imagej.tif": imagej,
    "escaped.tif": lambda path: imagej(path, unit="\\u00B5m"),
    "one and two.tif": lambda path: imagej(path, MASK // 255 + 1),
    "a.ome.tif": lambda path: tiff(path, ome=True, metadata={"axes": "ZYX", **OME}, compression="lzw"),
    "a.nii": nifti,
    "floats.nii.gz": lambda path: nifti(path, np.where(MASK, 1, np.nan)[None], nibabel.Nifti2Image),
    "saved.tif": lambda path: FORK.save(path, VOXEL),
}
WITHOUT_SIZES = {
    "plain.tif": lambda path: tiff(path, bigtiff=True, byteorder=">"),
    "bits.tif": lambda path: tiff(path, MASK > 0, resolution=(72, 72), resolutionunit="inch"),
    "colour.tif": lambda path: tiff(path, np.stack([MASK, 0 * MASK, MASK], axis=-1)),
    "unnamed axes.tif": lambda path: tiff(path, imagej=True),
    "pages.tif": page_by_page,
    "pngs.zip": slices,
    "tiffs.zip": lambda path: slices(path, "TIFF", compression="tiff_lzw"),
}


@pytest.mark.parametrize("name", WITH_SIZES)
def test_the_file_gives_its_voxel_size(name, tmp_path):
    reading = read(WITH_SIZES[name](tmp_path / name))
    assert_is_the_fork(reading.network)
    assert not reading.report.advice


@pytest.mark.parametrize("name", WITHOUT_SIZES)
def test_a_missing_voxel_size_is_asked_for(name, tmp_path):
    path = WITHOUT_SIZES[name](tmp_path / name)
    assert question(path)[0] == "voxel_z"
    assert_is_the_fork(read(path, **SIZES).network)


def test_no_depth_is_assumed_unless_the_voxels_are_called_cubes(tmp_path):
    path = tiff(tmp_path / "a.tif")
    assert question(path, unit="um")[0] == question(path, voxel_x=0.5, voxel_y=0.5)[0] == "voxel_z"
    assert_is_the_fork(read(path, voxel_x=0.5, voxel_z=1.5, unit="um").network)
    cubes = read(tiff(tmp_path / "b.tif", FORK.mask((0.5, 0.5, 0.5)).astype(np.uint8)), unit="px")
    assert (cubes.network.unit, cubes.report.advice) == ("px", [])
    assert cubes.network.segments.lengths.sum() == pytest.approx(2 * FORK.lengths.sum(), rel=0.03)


def test_given_sizes_replace_the_files(tmp_path):
    wrong = tiff(tmp_path / "a.tif", **IMAGEJ, metadata={"axes": "ZYX", "spacing": 9, "unit": "um"})
    assert_is_the_fork(read(wrong, voxel_z=1.5).network)
    ones, converted = read(wrong, voxel_x=1, voxel_y=1, voxel_z=3), read(wrong, voxel_z=0.0015, unit="mm")
    assert ones.network.segments.lengths.sum() == pytest.approx(2 * FORK.lengths.sum(), rel=0.03)
    assert converted.network.segments.lengths.sum() == pytest.approx(FORK.lengths.sum() / 1000, rel=0.03)
    calibrated = slices(tmp_path / "a.zip", "TIFF", resolution=20000, resolution_unit=3)
    assert question(calibrated)[0] == "voxel_z"
    assert_is_the_fork(read(calibrated, voxel_z=1.5).network)


def test_channels_time_points_and_series_are_asked_for(tmp_path):
    values = np.zeros((2, len(MASK), 3, *MASK.shape[1:]), np.uint8)
    values[1, :, 2] = MASK
    path = imagej(tmp_path / "a.tif", values, "TZCYX")
    assert question(path)[0] == "time_point"
    assert question(path, time_point=2)[0] == question(path, time_point=2, channel=4)[0] == "channel"
    assert_is_the_fork(read(path, time_point=2, channel=3).network)

    frames = imagej(tmp_path / "frames.tif", axes="TYX")
    assert "or take them for the slices" in question(frames)[1]
    assert_is_the_fork(read(frames, as_slices=True).network)

    with tifffile.TiffWriter(both := tmp_path / "two.ome.tif") as writer:
        for each in (0 * MASK, MASK):
            writer.write(each, metadata={"axes": "ZYX", **OME})
    assert question(both)[0] == "series"
    assert_is_the_fork(read(both, series=2).network)


def test_labels_give_regions(tmp_path):
    halves = np.broadcast_to(np.where(np.arange(MASK.shape[2]) < 50, 3, 700).astype(np.uint16), MASK.shape)
    own = GraphObject.read(imagej(tmp_path / "labels.tif", halves * (MASK > 0)))
    beside = GraphObject.read(mask := imagej(tmp_path / "a.tif"), nifti(tmp_path / "atlas.nii.gz", halves))
    for graph in (own, beside):
        assert graph.nodes.sort_values("x")["region"].astype(int).tolist() == [3, 3, 700, 700]
    with pytest.raises(InputError, match="has 84 × 60 × 5 voxels, but the mask has 84 × 60 × 16"):
        read(mask, tiff(tmp_path / "short.tif", halves[:5]))


@pytest.mark.parametrize("noise", [0, 8])
def test_a_grey_image_is_offered_a_threshold(noise, tmp_path):
    blurred = ndimage.gaussian_filter(MASK * 0.6, (0.3, 1, 1)) + np.random.default_rng(0).normal(40, noise, MASK.shape)
    path = imagej(tmp_path / "grey.tif", grey := blurred.clip(0, 255).astype(np.uint8))
    seen = preview(path)
    assert seen.problem_option == "grey_threshold" and "ilastik" in seen.problem
    assert seen.image.histogram.counts == np.bincount(grey.ravel())[grey.min() :].tolist()
    assert 80 < seen.image.histogram.suggested < 130
    assert read(path, grey_threshold=seen.image.histogram.suggested).network.n_edges == 3
    assert "empty or solid" in question(path, grey_threshold=255)[1]


def test_a_flat_picture_in_any_mode(tmp_path):
    flat = Image.fromarray(MASK.max(axis=0))
    for mode in ("1", "L", "P", "RGB", "RGBA"):
        flat.convert(mode).save(path := tmp_path / f"{mode}.png")
        network = read(path, voxel_x=0.5, voxel_y=0.5).network
        assert not network.positions[:, 2].any()
        assert sorted(network.segments.radii) == pytest.approx(sorted(FORK.radii), rel=0.06)


def test_what_is_no_mask_of_tubes_is_told_why(tmp_path):
    lump = np.zeros_like(MASK)
    lump[4:12, 20:40, 30:52] = 1
    for values, cause in [(0 * MASK, "is empty"), (0 * MASK + 255, "is solid"), (lump, "only 1 solid lump")]:
        with pytest.raises(InputError, match=cause):
            read(imagej(tmp_path / "a.tif", values))
    option, message = question(inverted := imagej(tmp_path / "a.tif", 255 - MASK))
    assert option == "invert" and "seems to be inverted" in message
    assert_is_the_fork(read(inverted, invert=True).network)
    with pytest.raises(InputError, match=r'lacks a slice between "mask/z3.png" and "mask/z5.png"'):
        read(slices(tmp_path / "a.zip", numbers=[0, 1, 2, 4, 5]))


@pytest.mark.parametrize("name", ["imagej.tif", "a.ome.tif", "a.nii", "saved.tif", "plain.tif"])
def test_a_file_that_is_cut_short_is_refused(name, tmp_path):
    path = (WITH_SIZES | WITHOUT_SIZES)[name](tmp_path / name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(InputError, match=r"damaged|lacks some of its slices"):
        read(path)


def test_an_ome_file_does_not_reach_for_others(tmp_path):
    tiff(tmp_path / "other.tif", MASK[8])
    planes = '<TiffData FirstZ="0"/><TiffData FirstZ="1"><UUID FileName="other.tif">urn:uuid:1</UUID></TiffData>'
    sizes = 'SizeX="84" SizeY="60" SizeZ="2" SizeC="1" SizeT="1" DimensionOrder="XYZCT" Type="uint8"'
    xml = f'<?xml version="1.0"?><OME><Image><Pixels {sizes}>{planes}</Pixels></Image></OME>'
    with pytest.raises(InputError, match="in other files"):
        read(tiff(tmp_path / "a.ome.tif", MASK[7], description=xml, metadata=None))


def test_a_declared_size_is_refused_before_it_is_read(tmp_path, monkeypatch):
    header = bytearray(nifti(tmp_path / "a.nii").read_bytes()[:400])
    header[42:48] = struct.pack("<3h", 30000, 30000, 30000)
    (tmp_path / "a.nii").write_bytes(header)
    with pytest.raises(LimitError, match=r"30,000 × 30,000 × 30,000 values.*MAX_VOXELS"):
        read(tmp_path / "a.nii")
    monkeypatch.setenv("WALKSCOPE_MAX_VOXELS", "10000")
    Image.new("L", (200, 200)).save(tmp_path / "a.png")
    for path in (
        imagej(tmp_path / "a.tif"),
        slices(tmp_path / "a.zip"),
        page_by_page(tmp_path / "b.tif"),
        tmp_path / "a.png",
    ):
        with pytest.raises(LimitError, match="10,000 voxels"):
            read(path)


@pytest.mark.parametrize(("module", "name"), [("tifffile", "imagej.tif"), ("nibabel", "a.nii")])
def test_a_missing_extra_is_named(module, name, tmp_path, monkeypatch):
    path = WITH_SIZES[name](tmp_path / name)
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(WalkscopeError, match='"images" extra'):
        read(path)


def test_the_command_and_python_agree(walkscope, tmp_path):
    walkscope("add", path := tiff(tmp_path / "fork.tif"), "--voxel-z", 3, "--only", "layout")
    graph, (dataset,) = GraphObject.read(path, voxel_z=3, unit="um"), WHOLE_STORE.datasets()
    np.testing.assert_array_equal(dataset.network.segments.lengths, graph.edges["length"])
    assert "Pruned 0 spurs" in " ".join(dataset.manifest.report["notes"])
    assert (graph.edges["tortuosity"] < 1.03).all()
    nodes = graph.nodes.sort_values("x")
    assert nodes["kind"].tolist() == ["end", "junction", "end", "end"]
    assert nodes["border"].tolist() == ["yes", "no", "no", "no"]


def test_the_preview_draws_the_lines_on_the_mask(tmp_path):
    path = imagej(tmp_path / "a.tif")
    assert not is_quick(path)
    for view, axis in zip(preview(path).image.projections, range(3), strict=True):
        content = io.BytesIO(base64.b64decode(view.png.partition(",")[2]))
        picture, shadow = np.asarray(Image.open(content).convert("RGB")).astype(int), MASK.any(axis=axis)
        lines = np.argwhere(picture[..., 0] - picture[..., 2] > 200)
        assert len(lines) > 300
        assert shadow[tuple((lines * shadow.shape // picture.shape[:2]).T)].all()


@pytest.mark.parametrize(
    ("name", "pieces", "loops"), [("Binary_000.tif", 10, 6), ("Cube.nii", 33, 5), ("356.png", 4, 66)]
)
def test_real_masks_keep_their_pieces_and_loops(name, pieces, loops, shared):
    network = read(shared / "images" / name, unit="px", spur_length=0, speck_length=0).network
    assert connected_components(network.adjacency)[0] == pieces
    assert len(network.segments) - network.n_nodes + pieces == loops
    notes = read(shared / "images" / name, unit="px").report.notes
    assert f"it has {pieces} pieces and {loops} loops" in " ".join(notes)


def test_a_real_grey_image_is_not_taken_for_labels(shared):
    assert question(shared / "images" / "000.tif")[0] == "grey_threshold"


def test_masks_are_specimens_of_a_cohort(tmp_path):
    rows = ["file,group"]
    for number, factor in enumerate([1, 1.02, 1.04, 1.3, 1.32, 1.34]):
        replace(FORK, radii=factor * FORK.radii).save(tmp_path / f"mouse{number}.tif", VOXEL)
        rows.append(f"mouse{number}.tif,{'control' if factor < 1.2 else 'treated'}")
    (tmp_path / "samples.csv").write_text("\n".join(rows))
    radii = Cohort.read(tmp_path / "samples.csv").measures()["mean_radius"].to_numpy()
    assert radii == pytest.approx(FORK.mean_radius * np.array([1, 1.02, 1.04, 1.3, 1.32, 1.34]), rel=0.05)

import gzip
import shutil

import mne
import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from walkscope import GraphObject
from walkscope.errors import InputError, LimitError
from walkscope.motifs.flow import estimate_flow
from walkscope.motifs.recording import Recording
from walkscope.readers.options import ReadOptions
from walkscope.readers.recordings.positions import with_montage, with_positions
from walkscope.readers.recordings.reading import read_recording

NAMES = ("Fz", "Cz", "Pz", "Oz")
SIGNALS = np.random.default_rng(0).standard_normal((4, 1_280)).round(3)
FRAME = pd.DataFrame(SIGNALS.T, columns=NAMES)
NUMBERED = ("1", "2", "3", "4")

WRITERS = {
    "columns.csv": (lambda path: FRAME.to_csv(path, index=False), NAMES),
    "indexed.csv": (FRAME.to_csv, NAMES),
    "german.csv": (lambda path: FRAME.to_csv(path, index=False, sep=";", decimal=","), NAMES),
    "timed.tsv": (lambda path: FRAME.set_axis(FRAME.index / 128).to_csv(path, sep="\t", index_label="Time (s)"), NAMES),
    "remarks.csv": (lambda path: FRAME.assign(state="rest", marker=[""] * 1_279 + ["end"]).to_csv(path), NAMES),
    "units.csv": (lambda path: path.write_text(FRAME.to_csv(index=False).replace("\n", "\nuV,uV,uV,uV\n", 1)), NAMES),
    "rows.csv": (lambda path: FRAME.T.to_csv(path, header=False), NAMES),
    "counted.csv": (lambda path: FRAME.set_axis(NUMBERED, axis=1).to_csv(path, index=False), NUMBERED),
    "bare.txt": (lambda path: np.savetxt(path, SIGNALS.T), NUMBERED),
    "packed.csv.gz": (lambda path: path.write_bytes(gzip.compress(FRAME.to_csv(index=False).encode())), NAMES),
    "wide.npy": (lambda path: np.save(path, SIGNALS), NUMBERED),
    "long.npy": (lambda path: np.save(path, SIGNALS.T), NUMBERED),
    "named.mat": (lambda path: savemat(path, {"x": SIGNALS, "labels": NAMES, "p": np.eye(4, 3)}), NAMES),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_layout_gives_the_same_signals(tmp_path, name):
    write, channels = WRITERS[name]
    write(tmp_path / name)
    recording = read_recording(tmp_path / name, rate=128)
    np.testing.assert_allclose(recording.signals, SIGNALS)
    assert (recording.channels, recording.stretches.tolist()) == (channels, [[0, 1_280]])
    with pytest.raises(InputError, match="sampling rate"):
        read_recording(tmp_path / name)


def test_epochs_keep_their_boundaries_in_every_format(tmp_path):
    epochs = SIGNALS.reshape(4, 5, 256).swapaxes(0, 1)
    np.save(tmp_path / "a.npy", epochs)
    savemat(tmp_path / "a.mat", {"data": np.moveaxis(epochs, 0, 2), "srate": 128})
    FRAME.assign(epoch=FRAME.index // 256).to_csv(tmp_path / "a.csv", index=False)
    FRAME.assign(time=FRAME.index % 256 / 128).to_csv(tmp_path / "b.csv", index=False)
    (tmp_path / "c.csv").write_text(
        ",,,\n".join(pd.DataFrame(each.T).to_csv(index=False, header=False) for each in epochs)
    )
    mne.EpochsArray(epochs, mne.create_info(list(NAMES), 128, "eeg"), verbose=False).save(tmp_path / "a-epo.fif")
    for name in ("a.npy", "a.mat", "a.csv", "b.csv", "c.csv", "a-epo.fif"):
        recording = read_recording(tmp_path / name, rate=128)
        np.testing.assert_allclose(recording.signals, SIGNALS, atol=1e-6)
        assert recording.stretches[:, 0].tolist() == [0, 256, 512, 768, 1_024]
    assert "5 epochs of 2 s" in estimate_flow(recording, "theta").method


def test_a_mat_file_may_need_its_variable_chosen(tmp_path):
    savemat(tmp_path / "two.mat", {"rest": SIGNALS, "task": -SIGNALS, "Fs": 250})
    with pytest.raises(InputError, match=r"several arrays.*rest.*task"):
        read_recording(tmp_path / "two.mat")
    recording = read_recording(tmp_path / "two.mat", rate=128, options=ReadOptions(variable="task"))
    assert (recording.rate, recording.signals[0, 0]) == (250, -SIGNALS[0, 0])
    assert "its own sampling rate" in recording.notes[-1]


def test_fif_leaves_out_other_channels_bad_channels_and_bad_spans(tmp_path):
    info = mne.create_info([*NAMES, "heart", "VEOG"], 128, ["eeg"] * 4 + ["ecg", "eeg"])
    info["bads"] = ["Pz"]
    raw = mne.io.RawArray(np.vstack([SIGNALS, SIGNALS[:2]]), info, first_samp=640, verbose=False)
    raw.set_annotations(mne.Annotations([1, 1.5, 6, 8], [1, 1.5, 2, 1], ["BAD_blink", "bad", "boundary", "cue"]))
    raw.save(tmp_path / "a_raw.fif.gz")
    recording = read_recording(tmp_path / "a_raw.fif.gz")
    assert recording.wanted == ("Fz", "Cz", "Oz")
    assert recording.stretches.tolist() == [[0, 128], [384, 768], [768, 1_280]]
    assert "Channels left out: Pz, heart, VEOG." in estimate_flow(recording, "theta", epoch=1).notes


def write_edf(path, labels, *, samples=None, units=None, kind="", texts=()):
    """Ten records of a second. `texts` has each record's annotations."""
    width, samples = 3 if path.suffix == ".bdf" else 2, samples or [128] * len(labels)
    digits = (1000 * SIGNALS).round().astype("<i4").reshape(4, 10, 128, 1).view(np.uint8)[..., :width]
    records = [b"".join(digits[row % 4, at, :count].tobytes() for row, count in enumerate(samples)) for at in range(10)]
    units = units or ["uV"] * len(labels)
    if texts:
        labels, units, samples = [*labels, "EDF Annotations"], [*units, ""], [*samples, 30]
        records = [each + text.encode("latin-1").ljust(60, b"\0") for each, text in zip(records, texts, strict=True)]
    count, version = len(labels), "0" if width == 2 else "\xffBIOSEMI"
    head = [(version, 8), ("", 160), ("01.01.20", 8), ("00.00.00", 8), (256 * (count + 1), 8), (kind, 44), (10, 8)]
    ranges = [([value] * count, 8) for value in (-32.768, 32.767, -32768, 32767)]
    columns = [
        (labels, 16),
        ([""] * count, 80),
        (units, 8),
        *ranges,
        ([""] * count, 80),
        (samples, 8),
        ([""] * count, 32),
    ]
    fields = [*head, (1, 8), (count, 4), *((value, size) for values, size in columns for value in values)]
    path.write_bytes("".join(str(value).ljust(size) for value, size in fields).encode("latin-1") + b"".join(records))
    return path


def test_other_sensors_and_slow_channels_are_left_out_and_named(tmp_path):
    labels = ["Fz", "Cz", "Pz", "Airflow", "SaO2", "LOC", "Chin1-Chin2", "ACC1"]
    samples, units = [128, 128, 32, 8, 1, 128, 128, 128], ["uV"] * 7 + ["g"]
    recording = read_recording(write_edf(tmp_path / "sleep.edf", labels, samples=samples, units=units))
    assert estimate_flow(recording, "theta", epoch=1).channels == ("Fz", "Cz", "Pz")
    beta = estimate_flow(recording, "beta", epoch=1)
    assert beta.notes == (f"Channels left out: {', '.join(labels[2:])}.", "Sampled too slowly for 30 Hz: Pz (32 Hz).")
    with pytest.raises(InputError, match=r"at least two.*Pz \(32 Hz\)"):
        estimate_flow(recording, "beta", channels=["Fz", "Pz"], epoch=1)
    assert read_recording(write_edf(tmp_path / "typed.edf", ["EEG Fz", "Belt", "EEG Cz"])).wanted == ("Fz", "Cz")


def test_depth_electrodes_are_kept(tmp_path):
    labels = ("STIL1", "ACC1", "LOC2", "TEMP3", "MARG1")
    assert read_recording(write_edf(tmp_path / "depth.edf", labels)).wanted == labels


def test_latin_annotations_are_read_and_only_true_gaps_are_refused(tmp_path):
    texts = [f"+{second}\x14\x14\0" for second in range(10)]
    texts[2] += "+2\x151\x14BAD geöffnet\x14\0"
    recording = read_recording(write_edf(tmp_path / "a.edf", NAMES, kind="EDF+D", texts=texts))
    assert recording.stretches.tolist() == [[0, 256], [384, 1_280]]
    texts[9] = "+60\x14\x14\0"
    with pytest.raises(InputError, match="gap in time after 9 s"):
        read_recording(write_edf(tmp_path / "a.edf", NAMES, kind="EDF+D", texts=texts))


def test_a_bad_span_on_one_channel_costs_the_others_nothing(tmp_path):
    raw = mne.io.RawArray(SIGNALS.copy(), mne.create_info(list(NAMES), 128, "eeg"), verbose=False)
    raw.save(tmp_path / "clean_raw.fif")
    raw[2, 128:384] = 0
    raw.set_annotations(mne.Annotations([1, 0], [2, 9], ["BAD_pop"] * 2, ch_names=[["Pz"], ["Oz"]]))
    raw.save(tmp_path / "marked_raw.fif")
    clean, marked = (
        estimate_flow(read_recording(tmp_path / f"{name}_raw.fif"), "theta", epoch=1) for name in ("clean", "marked")
    )
    assert marked.channels == ("Fz", "Cz", "Pz")
    assert "10 epochs" in marked.method
    np.testing.assert_allclose(marked.pte[:2, :2], clean.pte[:2, :2])


def test_the_shared_edf_cases(shared):
    cases = shared.parent / "cases" / "recordings"
    for name in ("mixed", "latin", "no_gaps"):
        assert estimate_flow(read_recording(cases / f"{name}.edf"), "theta").channels == ("Fp1", "Fp2", "C3")
    assert estimate_flow(read_recording(cases / "mixed.edf"), "gamma").channels == ("Fp1", "Fp2")
    assert len(read_recording(cases / "seeg.edf").wanted) == 5


@pytest.mark.parametrize("name", ["a.edf", "a.bdf"])
def test_edf_and_bdf_written_by_hand(tmp_path, name):
    labels = ["EEG Fz-REF", "EEG Cz-REF", "EEG Pz-REF", "ECG II"]
    recording = with_montage(read_recording(write_edf(tmp_path / name, labels)))
    np.testing.assert_allclose(recording.signals * 1e6, SIGNALS, atol=1e-4)
    assert (recording.rate, recording.wanted) == (128, ("Fz-REF", "Cz-REF", "Pz-REF"))
    assert (np.diff(recording.positions[:3, 1]) < 0).all()


def write_set(path, signals, events=()):
    fields = {"nbchan": 4, "pnts": 3_000, "trials": 1, "srate": 100.0, "xmin": 0.0, "data": signals}
    fields["chanlocs"] = np.array([(name,) for name in NAMES], dtype=[("labels", object)])
    fields["event"] = np.array(
        [("cue", sample + 1.0) for sample in events], dtype=[("type", object), ("latency", object)]
    )
    savemat(path, {"EEG": fields}, appendmat=False)


@pytest.mark.parametrize("joined", [True, False])
def test_epochs_joined_without_a_mark_are_found_and_regular_events_alone_are_not(tmp_path, joined):
    walks = np.random.default_rng(0).standard_normal((4, 15, 200)).cumsum(axis=2)
    signals = walks.reshape(4, -1) if joined else np.random.default_rng(0).standard_normal((4, 3_000)).cumsum(axis=1)
    write_set(tmp_path / "a.set", signals, range(50, 3_000, 200))
    assert read_recording(tmp_path / "a.set").stretches[:, 0].tolist() == list(
        range(0, 3_000, 200 if joined else 3_000)
    )


def test_eeglab_samples_must_lie_beside_their_file(tmp_path):
    (tmp_path / "inner").mkdir()
    np.zeros(12_000, np.float32).tofile(tmp_path / "other.fdt")
    for samples in ("../other.fdt", "absent.fdt"):
        write_set(tmp_path / "inner" / "a.set", samples)
        with pytest.raises(InputError, match="must come with it"):
            read_recording(tmp_path / "inner" / "a.set")
    with pytest.raises(InputError, match=r"Give the \.set file"):
        read_recording(tmp_path / "other.fdt")


@pytest.mark.parametrize("name", ["a.edf", "a.fif", "a.set", "a.npy", "a.mat", "a.csv"])
def test_damaged_and_absent_files_get_a_message(tmp_path, name):
    with pytest.raises(InputError, match="no file"):
        read_recording(tmp_path / name, rate=128)
    (tmp_path / name).write_bytes(np.random.default_rng(0).bytes(3_000))
    with pytest.raises(InputError, match=name):
        read_recording(tmp_path / name, rate=128)


def test_pickles_and_huge_arrays_are_refused(tmp_path, monkeypatch):
    np.save(tmp_path / "objects.npy", SIGNALS.astype(object))
    with pytest.raises(InputError, match="pickled"):
        read_recording(tmp_path / "objects.npy", rate=128)
    np.save(tmp_path / "a.npy", SIGNALS)
    monkeypatch.setenv("WALKSCOPE_RECORDING_MAX_VALUES", "1000")
    with pytest.raises(LimitError, match="5,120 values"):
        read_recording(tmp_path / "a.npy", rate=128)


def test_positions_go_by_name_or_else_by_order(tmp_path):
    (tmp_path / "places.csv").write_text("name,x,y,z\nOz,0,-9,1\nFz,0,6,7\nCz,0,0,9\nT7,-9,0,0\n")
    named = with_positions(Recording.from_array(SIGNALS, 128, channels=NAMES), tmp_path / "places.csv")
    np.testing.assert_array_equal(named.positions[:, 1], [6, 0, np.nan, -9])
    flow = estimate_flow(named, "theta", epoch=1)
    assert "Channels without a position: Pz." in flow.notes
    assert np.isfinite(flow.network().positions).all()

    numbered = with_positions(Recording.from_array(SIGNALS, 128), tmp_path / "places.csv")
    assert (numbered.channels, numbered.positions[:, 1].tolist()) == (("Oz", "Fz", "Cz", "T7"), [-9, 6, 0, 0])
    with pytest.raises(InputError, match="No channel"):
        with_montage(Recording.from_array(SIGNALS, 128))
    with pytest.raises(InputError, match="no montage"):
        with_montage(named, "cap")


def test_the_real_eeg_goes_from_file_to_clusters(shared, tmp_path):
    recording = read_recording(shared / "brain" / "eeglab_data.set")
    assert set(recording.channels) - set(recording.wanted) == {"EOG1", "EOG2"}
    assert {1_629, 2_014, 30_119} <= set(recording.stretches[:, 0])
    flow = estimate_flow(recording, "theta")
    assert "30 channels, 79 epochs of 3.01 s" in flow.method
    assert flow.links.sum() < 10 < (flow.pte > flow.noise_floor).sum()

    network = estimate_flow(recording, "alpha2").network()
    labels = GraphObject(network).motif_clusters()
    assert set(labels) >= {0, 1}
    placed = with_positions(recording, shared / "brain" / "eeglab_chan32.locs").pick(flow.channels)
    for positions in (placed.positions, with_montage(placed).positions):
        assert np.corrcoef(positions[:, :2].ravel(), network.positions[:, :2].ravel())[0, 1] > 0.95

    shutil.copy(shared / "brain" / "eeglab_data.set", tmp_path)
    with pytest.raises(InputError, match=r"eeglab_data\.fdt"):
        read_recording(tmp_path / "eeglab_data.set")

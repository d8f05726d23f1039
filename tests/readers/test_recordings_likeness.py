"""The Upload page's first guess of what a file is."""

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from walkscope.readers.recordings.likeness import are_recordings

CHANCE = np.random.default_rng(0)
SIGNALS = CHANCE.normal(size=(1500, 6)).round(3)
NAMED = pd.DataFrame(SIGNALS, columns=["Fz", "Cz", "Pz", "Oz", "T7", "T8"])
ENDS = pd.DataFrame(CHANCE.integers(0, 500, (1500, 2)), columns=["a", "b"])

RECORDINGS = {
    "columns.csv": lambda path: NAMED.to_csv(path, index=False),
    "counted.csv": lambda path: NAMED.to_csv(path, sep=";", decimal=","),
    "rows.tsv": lambda path: NAMED.T.to_csv(path, sep="\t", header=False),
    "bare.txt": lambda path: np.savetxt(path, SIGNALS),
    "array.npy": lambda path: np.save(path, SIGNALS.T),
    "epochs.npy": lambda path: np.save(path, SIGNALS.T.reshape(3, 6, 500)),
    "signals.mat": lambda path: savemat(path, {"eeg": SIGNALS, "fs": 128, "links": np.eye(6)}),
    "rest.EDF.gz": lambda path: path.write_bytes(b"by its name alone"),
}
OTHERS = {
    "edges.csv": lambda path: ENDS.join(NAMED).to_csv(path, index=False),
    "floats.txt": lambda path: np.savetxt(path, ENDS.join(NAMED.Fz)),
    "matrix.csv": lambda path: np.savetxt(path, CHANCE.random((300, 300)), fmt="%.3f", delimiter=","),
    "genes.csv": lambda path: NAMED.rename(index="gene{}".format).to_csv(path),
    "segments.csv": lambda path: NAMED.set_axis(["x1", "y1", "z1", "x2", "y2", "z2"], axis=1).to_csv(path),
    "edges.npy": lambda path: np.save(path, ENDS.join(NAMED.Fz).to_numpy()),
    "mask.npy": lambda path: np.save(path, np.zeros((3, 6, 500), dtype=bool)),
    "network.mat": lambda path: savemat(path, {"A": np.eye(250), "places": np.ones((250, 3))}),
    "damaged.npy": lambda path: path.write_bytes(b"\x93NUMPY"),
    "empty.csv": lambda path: path.touch(),
}


@pytest.mark.parametrize("name", RECORDINGS | OTHERS)
def test_a_recording_is_told_from_a_network(name, tmp_path):
    (RECORDINGS | OTHERS)[name](tmp_path / name)
    assert are_recordings([tmp_path / name]) == (name in RECORDINGS)


def test_positions_go_with_recordings_but_a_table_of_numbers_with_its_edges(tmp_path):
    for name, write in (RECORDINGS | OTHERS).items():
        write(tmp_path / name)
    assert are_recordings([tmp_path / "columns.csv", tmp_path / "array.npy", tmp_path / "electrodes.tsv"])
    assert not are_recordings([tmp_path / "columns.csv", tmp_path / "edges.csv"])

import dataclasses
import errno

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from walkscope.errors import LimitError, NotFoundError
from walkscope.store import disk
from walkscope.store.result import StoredValue, content_key


@dataclasses.dataclass(frozen=True)
class Inner:
    span: tuple[float, float]
    values: np.ndarray


@dataclasses.dataclass(frozen=True)
class Outer:
    by_id: dict[int, Inner]
    maybe: Inner | None
    names: np.ndarray
    table: pd.DataFrame
    matrix: sparse.csr_array
    score: float


@pytest.fixture
def result():
    return StoredValue(disk.folder("results") / disk.new_id())


def test_a_value_comes_back_as_it_was(result):
    names = np.array(["", "NA", "é\n网", "007"], dtype=object)
    table = pd.DataFrame({"name": names, "x": [1.5, np.nan, 0, -2]})
    inner = Inner((0.5, np.inf), np.arange(50_000, dtype=np.float32))
    result.write(Outer({78: inner}, None, names, table, sparse.eye_array(3, format="csr"), np.float64(0.1)))

    loaded = result.load(Outer)
    assert loaded.by_id[78].span == (0.5, np.inf)
    np.testing.assert_array_equal(loaded.by_id[78].values, inner.values, strict=True)
    assert not loaded.by_id[78].values.flags.writeable
    assert (loaded.maybe, loaded.score, loaded.names.tolist()) == (None, 0.1, names.tolist())
    pd.testing.assert_frame_equal(loaded.table, table)
    np.testing.assert_array_equal(loaded.matrix.toarray(), np.eye(3))
    for path in result.path.glob("*.npy"):
        np.load(path, allow_pickle=False)


def test_a_whole_result_is_never_replaced_but_a_truncated_one_is(result):
    result.write(np.arange(100))
    result.write(np.zeros(3))
    assert len(result.load(np.ndarray)) == 100

    (result.path / "0.npy").write_bytes((result.path / "0.npy").read_bytes()[:-8])
    assert result.is_damaged
    result.write(np.zeros(3))
    assert result.is_whole
    assert len(result.load(np.ndarray)) == 3


def test_a_disk_that_fills_in_mid_write_leaves_nothing(result, monkeypatch):
    def fill_up(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fill_up)
    with pytest.raises(LimitError, match=r"disk .* is full"):
        result.write(np.arange(10))
    assert not result.path.exists()
    assert list(disk.folder("staging").iterdir()) == []


def test_content_keys_tell_texts_shapes_and_types_apart():
    values = [np.array(texts, dtype=object) for texts in (["ab", "c"], ["a", "bc"])]
    values += [np.zeros((2, 2)), np.zeros(4), np.zeros(4, dtype=np.int64)]
    assert len({content_key(value) for value in values}) == len(values)


@pytest.mark.parametrize(
    ("given", "kept"),
    [("../../x.csv", "x.csv"), ("C:\\d\\é 1.csv.gz", "é_1.csv.gz"), ("..", "file"), ('a"\r\n;b', "a____b")],
)
def test_file_names_stay_in_their_folder(given, kept):
    assert disk.safe_file_name(given) == kept


def test_a_result_for_a_dataset_that_was_removed_is_refused():
    with pytest.raises(NotFoundError, match="removed meanwhile"):
        StoredValue(disk.folder("datasets") / disk.new_id() / "results" / disk.new_id()).write(1)

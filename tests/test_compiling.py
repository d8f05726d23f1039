import importlib
import pickle

import pytest

from walkscope.compiling import is_compiling, on_first_use
from walkscope.walk.kernels import recur

SOURCE = """
from walkscope.compiling import compiled

@compiled
def twice(number):
    return 2 * number

@compiled(fastmath=True)
def odd(number):
    return twice(number) + 1
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports the kernels afresh, as a new process would."""
    (tmp_path / "small_kernels.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda: importlib.reload(importlib.import_module("small_kernels"))


def test_only_the_first_use_compiles_and_it_is_told_once(load):
    told = []
    with on_first_use(lambda: told.append(is_compiling())):
        assert (load().odd(3), load().twice(4)) == (7, 8)
    assert (told, is_compiling()) == ([True], False)
    with on_first_use(lambda: told.append("again")):
        assert load().odd(5) == 11
    assert told == [True]


def test_a_kernel_travels_to_a_cluster_by_name():
    assert pickle.loads(pickle.dumps(recur)) is recur

"""The rules of macOS and Windows, imitated."""

import dataclasses
import errno
import os
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

from precompute.action import Precompute
from precompute.jobs import queue
from precompute.jobs.record import editing, read_job
from walkscope.network import Network
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the imitation asks Linux what is open")
NODES = 10_000


@pytest.fixture
def chain():
    ends = np.column_stack([np.arange(NODES - 1), np.arange(1, NODES)])
    return Network(names=np.arange(NODES).astype(str).astype(object), edges=ends)


@pytest.fixture
def windows(monkeypatch):
    """Nothing can be replaced or moved while it, or a file in it, is open or mapped. Returns the refusals."""
    replace, refusals = os.replace, []

    def replace_unless_held(source, target):
        held = [*psutil.Process().open_files(), *psutil.Process().memory_maps()]
        if any(Path(each.path).is_relative_to(path) for each in held for path in (source, target)):
            refusals.append(target)
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        replace(source, target)

    for name in ("replace", "rename"):
        monkeypatch.setattr(os, name, replace_unless_held)
    monkeypatch.setattr("walkscope.store.result.MOST_MAPS", 0)
    return refusals


def test_a_wide_node_table_opens_with_256_files(chain):
    import resource

    columns = pd.DataFrame(np.random.default_rng(0).random((NODES, 270))).add_prefix("c")
    dataset = WHOLE_STORE.create("wide", network=dataclasses.replace(chain, attributes=columns))
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        pd.testing.assert_frame_equal(dataset.network.attributes, columns)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def test_a_record_is_replaced_once_its_reader_has_let_go(chain, windows):
    job = queue.submit(WHOLE_STORE, Precompute(dataset=WHOLE_STORE.create("chain", network=chain).id))
    reader = (disk.folder("jobs") / f"{job.id}.json").open()

    def let_go_after_a_refusal():
        while not windows:
            threading.Event().wait(0.01)
        reader.close()

    threading.Thread(target=let_go_after_a_refusal, daemon=True).start()
    with editing(job.id) as record:
        record.progress = 0.5
    assert windows and read_job(job.id).progress == 0.5


def test_a_dataset_whose_arrays_are_in_use_can_be_changed_and_removed(chain, windows):
    dataset = WHOLE_STORE.create("chain", network=chain)
    first = dataset.network
    changed = WHOLE_STORE.update(dataset, network=dataclasses.replace(chain, edges=chain.edges[1:]))
    second = changed.network
    WHOLE_STORE.remove(changed)
    assert not dataset.path.exists()
    assert (first.edges[-1, 1], len(second.edges)) == (NODES - 1, NODES - 2)

"""The Upload page's commands and panels, without a browser."""

import gzip
import io
import zipfile
from unittest.mock import Mock
from urllib.parse import parse_qsl, urlsplit

import pytest

from pages.kit.visit import Visit
from pages.upload.choices import options_of, state_of
from pages.upload.review import previewed, set_node_table
from pages.upload.start import receive, try_masks, try_sample
from pages.upload.status import add_table, remove_table
from precompute.action import Action
from precompute.actions.importing import Import, source_files
from precompute.jobs.record import all_jobs, editing
from walkscope.analysis import Engine
from walkscope.errors import InputError
from walkscope.readers.options import ReadOptions
from walkscope.readers.preview import is_quick
from walkscope.readers.read import read_network
from walkscope.readers.samples import SAMPLES
from walkscope.store.access import WHOLE_STORE


def visit(**state):
    return Visit(WHOLE_STORE, state)


def uploaded(files):
    return [WHOLE_STORE.receive(name, io.BytesIO(text.encode()), len(text)).id for name, text in files.items()]


def dataset_of(reply):
    return WHOLE_STORE.open(dict(parse_qsl(urlsplit(reply.goto).query))["upload"])


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_can_be_read(name):
    dataset = dataset_of(try_sample.run(visit(), name))
    network, nodes = source_files(dataset)
    reading = read_network(network, nodes=nodes, options=ReadOptions(negative="drop"))
    assert dataset.manifest.simulated
    assert (reading.network.positions is not None) == (name == "spatial")
    assert [each.id for each in WHOLE_STORE.everything()] == [dataset.id]


def test_the_sample_masks_make_a_cohort_that_is_marked_as_simulated():
    cohort = dataset_of(try_masks.run(visit()))
    assert (cohort.manifest.kind, cohort.manifest.simulated) == ("cohort", True)


def test_the_node_table_is_told_from_the_network():
    files = {"my_vertices.csv": "id,x,y\na,0,0\nb,1,1\n", "vessels.csv": "a,b\n"}
    dataset = dataset_of(receive.run(visit(), uploaded(files)))
    assert dataset.manifest.files == {"network": "vessels.csv", "nodes": "my_vertices.csv"}
    set_node_table.run(visit(upload=dataset.id), [])
    assert WHOLE_STORE.open(dataset.id).manifest.files == {"network": "vessels.csv"}


@pytest.mark.parametrize("files", [{"a.csv": ""}, {"a.pdf": "%PDF-1.7"}, {"a.pdf": "%PDF-1.7", "nodes.csv": "id"}])
def test_a_refusal_leaves_nothing(files):
    with pytest.raises(InputError):
        receive.run(visit(), uploaded(files))
    assert WHOLE_STORE.everything() == []


def test_removing_an_added_table_restores_what_it_replaced(monkeypatch):
    monkeypatch.setattr("precompute.actions.importing.precompute", Mock())
    files = {"edges.csv": "a,b,1\nb,c,2\n", "nodes.csv": "id,x,y,size\na,0,0,1\nb,1,0,2\nc,1,1,3\n"}
    dataset = dataset_of(receive.run(visit(), uploaded(files)))
    engine, here = Mock(store=WHOLE_STORE), visit(upload=dataset.id)
    Import(dataset=dataset.id).perform(engine)
    first, second = uploaded({"1.csv": "id,label,x,y,size\na,A,5,5,9\nb,B,6,7,9\n", "2.csv": "id,kind\nc,hub\n"})
    for table in (first, second):
        add_table.run(here, [table])
    Import(dataset=dataset.id, options=ReadOptions(min_weight=2)).perform(engine)
    assert WHOLE_STORE.open(dataset.id).network.display_names.tolist() == ["A", "B", "c"]

    remove_table.run(here, first)
    network = WHOLE_STORE.open(dataset.id).network
    assert (network.labels, network.n_edges, network.positions[1].tolist()) == (None, 1, [1, 0, 0])
    assert network.attributes.to_dict("list") == {"size": [1, 2, 3], "kind": ["", "", "hub"]}
    remove_table.run(here, second)
    assert list(WHOLE_STORE.open(dataset.id).network.attributes) == ["size"]
    assert [each.id for each in WHOLE_STORE.everything()] == [dataset.id]


def test_a_small_packed_file_is_not_taken_for_quick(write):
    small, large = b"a,b\n" * 10, b"a,b\n" * 2_000_000
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packing:
        packing.writestr("a.csv", large)
    assert is_quick(write(gzip.compress(small)))
    for packed in (gzip.compress(large), gzip.compress(gzip.compress(large)), archive.getvalue()):
        assert len(packed) < 20_000
        assert not is_quick(write(packed))


def test_options_survive_the_address():
    options = ReadOptions(source="2", directed=False, density=0.07, voxel_z=2.5, negative="drop", contract_chains=True)
    state = {key: str(value) for key, value in state_of(options.model_dump(exclude_defaults=True)).items()}
    assert options_of(visit(**state)).model_dump() == pytest.approx(options.model_dump())


def test_a_large_file_is_previewed_by_a_job(monkeypatch):
    monkeypatch.setattr("walkscope.readers.preview._QUICK_BYTES", 0)
    dataset = dataset_of(receive.run(visit(), uploaded({"a.csv": "a,b\nb,a\n"})))
    assert previewed(visit(upload=dataset.id)) is None
    assert previewed(visit(upload=dataset.id, directed="true")) is None
    replaced, wanted = all_jobs()
    assert (replaced.state, wanted.state) == ("cancelled", "queued")
    with editing(wanted.id) as job:
        job.state, job.outcome = "done", Action.parse(job.action).perform(Engine(WHOLE_STORE))
    assert previewed(visit(upload=dataset.id, directed="true")).report.edges == 2

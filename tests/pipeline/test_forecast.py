"""Which running job is about to give a result."""

import pytest

from precompute.action import Compute, Precompute
from precompute.entry import Get, catalogue
from precompute.jobs import queue
from precompute.jobs.forecast import giving_job
from tests.harness import add_dataset
from walkscope.analysis import Engine
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.measures import CommunitySummary
from walkscope.generators.classics import karate
from walkscope.layout.analyses import Layout
from walkscope.motifs.analyses.places import ApexRatios
from walkscope.store.access import WHOLE_STORE

ENGINE = Engine(WHOLE_STORE)


@pytest.fixture
def dataset():
    return add_dataset(karate(), steps="spectrum")


def gives(running, wanted):
    job = queue.submit(WHOLE_STORE, running)
    return giving_job(ENGINE, [job], wanted if isinstance(wanted, Get) else Compute.of(wanted)) == job


def test_a_job_gives_what_its_analysis_needs(dataset):
    running = Compute.of(CommunitySummary(partition=Diffusion(k=5)).on(dataset))
    assert gives(running, Diffusion(k=5).on(dataset))
    assert not gives(running, Diffusion(k=6).on(dataset))


def test_the_pipeline_gives_its_steps_however_they_are_spelled(dataset):
    running, spelled_out = Precompute(dataset=dataset.id), ENGINE.locate(Diffusion().on(dataset)).analysis
    assert spelled_out != Diffusion()
    assert gives(running, spelled_out.on(dataset))
    assert not gives(running, Diffusion(seed=9).on(dataset))
    assert not gives(running, ApexRatios().on(dataset))  # only a directed network gets them
    assert not gives(running, Layout().on(add_dataset(karate())))


def test_getting_an_entry_gives_those_that_it_needs():
    entry = next(each for each in catalogue().values() if each.needs)
    assert gives(Get(entry=entry.name), Get(entry=entry.needs[0]))
    assert not gives(Get(entry=entry.needs[0]), Get(entry=entry.name))

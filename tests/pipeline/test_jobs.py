"""Real workers and real job processes, on SQLite and on Redis."""

from contextlib import suppress

import networkx as nx
import psutil
import pytest

from precompute.action import Compute, Precompute
from precompute.actions.exporting import PrepareExport
from precompute.entry import Get
from precompute.jobs import queue
from precompute.jobs.record import active_jobs, editing, read_job
from precompute.jobs.worker import queue_demos, requeue
from precompute.launch import walkscope_command
from tests.harness import add_dataset, wait_until
from walkscope.analysis import Engine
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.errors import LimitError, NotAllowedError, NotFoundError
from walkscope.generators.classics import karate
from walkscope.store import disk
from walkscope.store.access import WHOLE_STORE, Store
from walkscope.walk.analyses.spectrum import Eigenpairs

FIRST, SECOND = Store("first"), Store("second")


@pytest.fixture
def start_worker(monkeypatch):
    monkeypatch.setenv("WALKSCOPE_DEMOS", "0")
    monkeypatch.setenv("WALKSCOPE_JOB_SLOTS", "1")
    workers = []
    yield lambda: workers.append(psutil.Popen(walkscope_command("worker"))) or workers[-1]
    for worker in workers:
        with suppress(psutil.NoSuchProcess):
            worker.terminate()
            worker.wait(60)


@pytest.fixture
def analysis():
    return Eigenpairs().on(add_dataset(karate(), public=True))


def held(analysis):
    """While this lock is held, a job on the task stays in mid-run."""
    return disk.lock(f"result-{Engine(WHOLE_STORE).locate(analysis).key}")


def reaches(job, state, **fields):
    def matches():
        found = read_job(job.id)
        return found if found.state == state and fields.items() <= found.model_dump().items() else None

    return wait_until(matches, f"the job to be {state}")


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_equal_requests_share_a_job_until_the_last_visitor_cancels(analysis):
    job = queue.submit(FIRST, Compute.of(analysis))
    assert queue.submit(SECOND, Compute.of(analysis)).id == job.id
    with pytest.raises(NotAllowedError):
        queue.cancel(Store("third"), job.id)
    queue.cancel(FIRST, job.id)
    assert read_job(job.id).state == "queued"
    queue.cancel(SECOND, job.id)
    assert read_job(job.id).state == "cancelled"


def test_jobs_keep_to_the_visitor_and_to_the_limits(analysis, monkeypatch):
    private = FIRST.create("private", network=karate())
    job = queue.submit(FIRST, Precompute(dataset=private.id))
    assert not queue.can_see(SECOND, job)
    with pytest.raises(NotFoundError):
        queue.submit(SECOND, Precompute(dataset=private.id))
    with pytest.raises(NotAllowedError, match="reading only"):
        queue.submit(Store("second", [FIRST.share(private)]), Precompute(dataset=private.id))

    monkeypatch.setenv("WALKSCOPE_VISITOR_JOBS", "1")
    with pytest.raises(LimitError, match="under way"):
        queue.submit(FIRST, Compute.of(analysis))
    monkeypatch.setenv("WALKSCOPE_TOTAL_JOBS", "1")
    with pytest.raises(LimitError, match="queue is full"):
        queue.submit(SECOND, Compute.of(analysis))


def test_a_job_is_requeued_at_most_twice(analysis):
    job, states = queue.submit(FIRST, Compute.of(analysis)), []
    for _ in range(3):
        with editing(job.id) as running:
            running.state = "running"
        requeue(read_job(job.id))
        states.append(read_job(job.id).state)
    assert states == ["queued", "queued", "failed"]


def test_the_demos_are_queued_once_and_in_their_own_lane():
    assert [queue_demos(), queue_demos()] == [True, False]
    assert queue.dequeue("users") is None
    assert read_job(queue.dequeue("demos")).action["parameters"] == {"entry": "conduit-small"}


@pytest.mark.slow
def test_a_job_is_cancelled_killed_stopped_and_at_last_finished(analysis, start_worker):
    action = Compute.of(analysis)
    assert not queue.worker_is_running()
    worker = start_worker()
    with held(analysis):
        running = reaches(queue.submit(FIRST, action), "running")
        assert queue.worker_is_running()
        queue.cancel(FIRST, running.id)
        wait_until(lambda: has_ended(running.pid), "the cancelled process to end")

        psutil.Process(reaches(queue.submit(FIRST, action), "running").pid).kill()
        assert "lack of memory" in reaches(running, "failed").reason

        reaches(queue.submit(FIRST, action), "running")
        worker.terminate()
        assert worker.wait(60) == 0
        reaches(running, "queued", interruptions=0)
        assert not queue.worker_is_running()

    queue.queue("users").flush_queue()  # the record alone must be enough
    start_worker()
    assert reaches(running, "done").stages == [Eigenpairs.title]
    assert Engine(FIRST).get(analysis).relaxation_time == pytest.approx(7.5602, abs=1e-4)
    impossible = queue.submit(FIRST, Compute.of(Diffusion(k=500).on(*analysis.datasets)))
    assert "34" in reaches(impossible, "failed").reason

    private = FIRST.create("private", network=karate())
    reader = Store("second", [FIRST.share(private)])
    exported = reaches(queue.submit(reader, PrepareExport(dataset=private.id, format="graphml")), "done").outcome
    assert nx.read_graphml(reader.open(exported).file()).number_of_edges() == 78


@pytest.mark.slow
def test_hosted_jobs_stop_at_their_limits_of_time_and_memory(analysis, start_worker, monkeypatch):
    with held(analysis):
        for setting, value, reason in [("SECONDS", "0.5", "time limit"), ("BYTES", "20MB", "out of memory")]:
            with monkeypatch.context() as limited:
                limited.setenv(f"WALKSCOPE_HOSTED_JOB_{setting}", value)
                worker = start_worker()
            assert reason in reaches(queue.submit(FIRST, Compute.of(analysis)), "failed").reason
            worker.terminate()
            worker.wait(60)


@pytest.mark.slow
def test_on_redis_a_second_worker_finishes_the_job_of_one_that_is_killed(
    analysis, start_worker, redis_url, monkeypatch
):
    monkeypatch.setenv("WALKSCOPE_REDIS_URL", redis_url)
    monkeypatch.setenv("WALKSCOPE_JOB_STALE_SECONDS", "3")
    workers = {worker.pid: worker for worker in (start_worker(), start_worker())}
    with held(analysis):
        running = reaches(queue.submit(FIRST, Compute.of(analysis)), "running")
        workers[psutil.Process(running.pid).ppid()].kill()
        wait_until(lambda: has_ended(running.pid), "the job to exit with its worker")
    assert reaches(running, "done").interruptions >= 1
    assert Engine(FIRST).get(analysis).relaxation_time == pytest.approx(7.5602, abs=1e-4)
    assert not (disk.folder() / "queue.sqlite").exists()


def test_jobs_under_way_are_found_without_reading_old_records(analysis, monkeypatch):
    old, new = (queue.submit(WHOLE_STORE, action) for action in (Compute.of(analysis), Get(entry="karate")))
    queue.cancel(WHOLE_STORE, old.id)
    read = []
    monkeypatch.setattr("precompute.jobs.record.read_job", lambda job_id: read.append(job_id) or read_job(job_id))
    assert [job.id for job in active_jobs()] == read == [new.id]

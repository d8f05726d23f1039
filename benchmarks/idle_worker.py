"""A worker with nothing to do, and the records of 2,000 finished jobs in its data folder. Its CPU time is counted for a
minute, which includes one tidying of those records. The process that it keeps ready for a job is asleep."""

import os
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.harness import Measurement
from precompute.jobs.record import Job
from precompute.launch import walkscope_command

JOBS, SETTLING_SECONDS, SECONDS = 2_000, 15, 62


def run() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as data:
        Path(data, "jobs").mkdir()
        for number in range(JOBS):
            job = Job(id=f"{number:032x}", action={}, label="Old", visitor="", waiting=[], datasets=[], state="done")
            Path(data, "jobs", f"{job.id}.json").write_text(job.model_dump_json())
        environment = os.environ | {"WALKSCOPE_DATA": data, "WALKSCOPE_DEMOS": "0"}
        worker = psutil.Popen(walkscope_command("worker"), env=environment)
        try:
            while not any(Path(data).glob("workers/*")) and worker.poll() is None:
                time.sleep(0.1)
            time.sleep(SETTLING_SECONDS)
            worker.cpu_percent()
            time.sleep(SECONDS)
            share = worker.cpu_percent()
        finally:
            worker.terminate()
            worker.wait()
    return [Measurement(f"An idle worker with {JOBS:,} old jobs", f"{share:.1f}% of a core", "under 2%", share < 2)]

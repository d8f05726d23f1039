"""Running the dashboard and its workers."""

import os
from typing import Annotated

import typer

from precompute.imports import long_lived
from precompute.terminal import Scheduler

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback gets the hosted rules.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8050,
    hosted: Annotated[bool, typer.Option("--hosted", help="For many visitors, each with private uploads.")] = False,
    worker: Annotated[bool, typer.Option(help="Run a worker for jobs beside the dashboard.")] = True,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser, when run in a terminal.")] = True,
    scheduler: Scheduler = None,
) -> None:
    """Serve the dashboard."""
    with long_lived():
        from precompute import serving

    _pass_on(scheduler)
    serving.serve(host, port, hosted=hosted, with_worker=worker, open_browser=browser)


@commands.command()
def worker(
    scheduler: Scheduler = None,
    until_idle: Annotated[bool, typer.Option("--until-idle", help="Stop when no job is left.")] = False,
    with_parent: Annotated[bool, typer.Option("--with-parent", hidden=True)] = False,
) -> None:
    """Run queued jobs."""
    with long_lived():
        from precompute.jobs.worker import Worker
        from precompute.launch import start_logging

    _pass_on(scheduler)
    start_logging()
    Worker().run(until_idle=until_idle, with_parent=with_parent)


@commands.command(hidden=True)
def job() -> None:
    """Run the job whose id comes on stdin. Workers start this."""
    with long_lived():
        from precompute.jobs import process

    process.run()


def _pass_on(scheduler: str | None) -> None:
    if scheduler:
        os.environ["WALKSCOPE_SCHEDULER"] = scheduler

"""Jobs as pages show them: a button, then progress with a way to cancel, or the reason for a failure."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from pages.kit.page import SHELL, Children
from pages.kit.parts import note, notice, row
from pages.kit.visit import Awaited, NotInstalled, Visit
from precompute.action import Action, Compute
from precompute.entry import Get, find_entry
from precompute.jobs import queue
from precompute.jobs.record import Job
from precompute.pipeline import default_steps
from walkscope.errors import NotAllowedError

NO_WORKER = "No worker is running, so this waits. Start one with the command: walkscope worker"


@SHELL.command
def start_job(visit: Visit, action: dict[str, Any]) -> None:
    queue.submit(visit.store, Action.parse(action))


@SHELL.command
def cancel_job(visit: Visit, job: str) -> None:
    queue.cancel(visit.store, job)


def job_control(visit: Visit, action: Action, label: str, *, primary: bool = True) -> Component:
    """The action's progress while it is under way; else a button that starts it, under the last failure's reason."""
    job = queue.find(visit.store, action)
    visit.watch()
    if job and job.is_active:
        return job_progress(visit, job)
    try:
        action.check(visit.store)
    except NotAllowedError as error:
        return note(str(error))
    failure = notice(job.reason, kind="error") if job and job.state == "failed" else None
    look = {"variant": "filled" if primary else "default"}
    button = start_job.button("Try again" if failure else label, look=look, action=action.describe())
    return html.Div([failure, row(button)], className="job")


def job_progress(visit: Visit, job: Job) -> Component:
    """assets/panels.js keeps the bar moving."""
    visit.watch(job)
    is_waiting = job.state == "queued"
    cancel = None
    if queue.can_cancel(visit.store, job):
        cancel = html.Button("Cancel", className="text-button", type="button", **cancel_job.attributes(job=job.id))
    attributes: dict[str, Any] = {"data-job": job.id, "aria-label": job.label}
    bar = html.Progress(value=f"{job.progress:.3f}", max="1", **attributes)
    stalled = notice(NO_WORKER) if is_waiting and not queue.worker_is_running() else None
    stage = html.Span("Waiting in the queue" if is_waiting else f"{job.stage}…", className="hint")
    return html.Div([html.Div([stage, cancel], className="job-stage"), bar, stalled], className="job")


def awaited_card(visit: Visit, awaited: Awaited) -> Component:
    """What stands in for a panel until its result is there."""
    action = Compute.of(awaited.analysis)
    pipeline = None
    if awaited.blocker.without_datasets() in default_steps():
        pipeline = next(
            (job for job in visit.jobs if job.id in visit.watched and job.action["name"] != "compute"), None
        )
    own = queue.find(visit.store, action)
    control = (
        job_progress(visit, pipeline)
        if pipeline and not (own and own.is_active)
        else job_control(visit, action, "Compute")
    )
    text = "The stored result is damaged, and can be computed again." if awaited.damaged else None
    if not (text or pipeline or (own and own.state in ("queued", "running", "failed"))):
        text = "This has not been computed yet. It runs in the background, and is kept."
    return _placeholder(awaited.analysis.title, text, control, queue.job_id(visit.store, action))


def not_installed_card(visit: Visit, missing: NotInstalled) -> Component:
    entry = find_entry(missing.entry)
    control = job_control(visit, Get(entry=entry.name), "Download" if entry.downloads else "Build")
    return _placeholder(entry.title, entry.description, control, entry.name)


def _placeholder(title: str, text: str | None, control: Children, awaits: str) -> Component:
    attributes: dict[str, Any] = {"data-awaits": awaits}
    return html.Div([html.H2(title), note(text) if text else None, control], className="placeholder", **attributes)

"""Jobs as pages show them: a button, then progress with a way to cancel, or the reason for a failure."""

from typing import Any

from dash import html
from dash.development.base_component import Component

from pages.kit.page import SHELL, Children
from pages.kit.parts import cause_notice, note, notice, row
from pages.kit.visit import Awaited, NotInstalled, Visit
from precompute.action import Action, Compute
from precompute.entry import Get, find_entry
from precompute.jobs import queue
from precompute.jobs.forecast import giving_job
from precompute.jobs.record import Job
from precompute.launch import start_passing_worker
from walkscope.compiling import FIRST_USE
from walkscope.errors import NotAllowedError

FREE_SLOT = "slot"
"""Watched like a job's id, by a panel whose job was refused for lack of one."""


@SHELL.command
def start_job(visit: Visit, action: dict[str, Any]) -> None:
    queue.submit(visit.store, Action.parse(action))


@SHELL.command
def cancel_job(visit: Visit, job: str) -> None:
    queue.cancel(visit.store, job)


@SHELL.command
def start_a_worker(visit: Visit) -> None:
    if not visit.store.is_administrator:
        raise NotAllowedError("Only this server's administrator can start a worker.")
    if not queue.worker_is_running():
        start_passing_worker()


def submit_when_free(visit: Visit, action: Action) -> Job:
    """For a job that a panel starts by itself. At the job limit the panel says so, and is redrawn when a job ends."""
    try:
        return queue.submit(visit.store, action)
    except queue.NoSlotError:
        visit.watch()
        visit.watched[FREE_SLOT] = slot_revision(False)
        raise


def slot_revision(is_free: bool) -> str:
    return "free" if is_free else "taken"


def job_control(visit: Visit, action: Action, label: str, *, primary: bool = True) -> Component:
    """The action's progress while it is under way; else a button that starts it, under the last failure's reason."""
    visit.watch()
    if under_way := _under_way(visit, action):
        return job_progress(visit, under_way)
    job = queue.find(visit.store, action)
    try:
        action.check(visit.store)
    except NotAllowedError as error:
        return cause_notice(str(error), kind="info")
    failure = notice(job.reason, kind="error") if job and job.state == "failed" else None
    button = start_job.button("Try again" if failure else label, primary=primary, action=action.describe())
    return html.Div([failure, row(button)], className="job")


def _under_way(visit: Visit, action: Action) -> Job | None:
    """The action's own job, or another that is about to give the same."""
    own = queue.find(visit.store, action)
    return own if own and own.is_active else giving_job(visit.engine, visit.jobs, action)


def job_progress(visit: Visit, job: Job) -> Component:
    """assets/panels.js keeps the bar moving."""
    visit.watch(job)
    is_waiting = job.state == "queued"
    cancel = None
    if queue.can_cancel(visit.store, job):
        cancel = cancel_job.text_button("Cancel", job=job.id)
    attributes: dict[str, Any] = {"data-job": job.id, "aria-label": job.label}
    bar = html.Progress(value=f"{job.progress:.3g}", max="1", **attributes)
    stalled = _no_worker(visit) if is_waiting and not queue.worker_is_running() else None
    first_use = html.Span(FIRST_USE, className="hint") if job.is_first_use else None
    stage = html.Span("Waiting in the queue" if is_waiting else f"{job.stage}…", className="hint")
    return html.Div([html.Div([stage, cancel], className="job-stage"), bar, first_use, stalled], className="job")


def _no_worker(visit: Visit) -> Component:
    remedy = start_a_worker.button("Start one") if visit.store.is_administrator else "Tell this server's administrator."
    return cause_notice("No worker is running, so this waits.", remedy, kind="caution")


def awaited_card(visit: Visit, awaited: Awaited) -> Component:
    """What stands in for a panel until its result is there."""
    action, title = Compute.of(awaited.analysis), awaited.analysis.title
    first = Compute.of(awaited.blocker)
    if job := _under_way(visit, action) or (first != action and _under_way(visit, first)):
        return _placeholder(title, None, job_progress(visit, job), job.id)
    last, text = queue.find(visit.store, action), None
    if awaited.damaged:
        text = "The stored result is damaged, and can be computed again."
    elif not (last and last.state == "failed"):
        text = "This has not been computed yet. It runs in the background, and is kept."
    return _placeholder(title, text, job_control(visit, action, "Compute"), queue.job_id(visit.store, action))


def not_installed_card(visit: Visit, missing: NotInstalled) -> Component:
    entry = find_entry(missing.entry)
    control = job_control(visit, Get(entry=entry.name), "Download" if entry.downloads else "Build")
    return _placeholder(entry.title, entry.description, control, entry.name)


def _placeholder(title: str, text: str | None, control: Children, cause: str) -> Component:
    attributes: dict[str, Any] = {"data-cause": cause}
    return html.Div([html.H2(title), note(text) if text else None, control], className="placeholder", **attributes)

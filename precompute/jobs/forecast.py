"""Which job under way is about to give what an action would, so that nobody is asked to start it again."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from precompute.action import Action, Compute
from precompute.entry import Get
from precompute.jobs.record import Job
from precompute.pipeline import applies, default_steps
from walkscope.analysis import Analysis, Engine, NotComputed
from walkscope.errors import WalkscopeError


def giving_job(engine: Engine, jobs: Iterable[Job], wanted: Action) -> Job | None:
    for job in jobs:
        with suppress(WalkscopeError):  # its dataset has just been removed
            if _gives(engine, Action.parse(job.action), wanted):
                return job
    return None


def _gives(engine: Engine, action: Action, wanted: Action) -> bool:
    if isinstance(action, Get) and isinstance(wanted, Get):
        return wanted.entry in [entry.name for entry in action.entries()]
    if not isinstance(wanted, Compute):
        return False
    (analysis,) = wanted.analyses(engine.store)
    key = engine.locate(analysis).key
    if any(key in _missing_keys(engine, each) for each in action.analyses(engine.store)):
        return True
    # The step of the same name is nearly always the one, and looking at the others takes time.
    steps = sorted(default_steps(), key=lambda step: step.name != analysis.name)
    return any(
        key in _missing_keys(engine, step.on(dataset)) and _may_apply(engine, step.on(dataset))
        for dataset in action.precomputed(engine.store)
        if dataset.is_read and dataset.id in wanted.datasets
        for step in steps
    )


def _missing_keys(engine: Engine, analysis: Analysis[Any]) -> Iterator[str]:
    """Of the results that computing it would store, as far as they can be told yet."""
    try:
        result = engine.locate(analysis)
    except NotComputed as missing:
        yield from _missing_keys(engine, missing.analysis)
    except WalkscopeError:  # it does not suit this network
        return
    else:
        if not result.stored.is_whole:
            yield result.key
            for need in result.needs.values():
                yield from _missing_keys(engine, need)


def _may_apply(engine: Engine, step: Analysis[Any]) -> bool:
    try:
        return applies(step, engine.context(*step.datasets))
    except NotComputed:  # an earlier step will tell
        return True

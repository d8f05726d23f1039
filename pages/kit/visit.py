"""One look at a page: who is looking, the state in their URL, and the results that they may read."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from precompute.entry import catalogue
from precompute.jobs.queue import can_see, worker_is_running
from precompute.jobs.record import Job, active_jobs
from walkscope.analysis import Analysis, Engine, NotComputed, Result, Value
from walkscope.annotations.analyses import annotated_network
from walkscope.arrays import Array
from walkscope.errors import NotFoundError, WalkscopeError
from walkscope.layout.analyses import Layout
from walkscope.network import Network
from walkscope.selection import Selection, listed_nodes
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset
from walkscope.writers.gathering import short_key

DEFAULT_DATASET = "conduit-small"


class NotInstalled(WalkscopeError):
    """A catalogue entry that is not in the store yet."""

    def __init__(self, entry: str) -> None:
        super().__init__(f"“{entry}” has not been built or downloaded yet.")
        self.entry = entry


class Awaited(NotComputed):
    """A result that a page asked for. `blocker` is the first missing piece on the way to it."""

    def __init__(self, analysis: Analysis[Any], missing: NotComputed) -> None:
        super().__init__(analysis, damaged=missing.damaged)
        self.blocker = missing.analysis


def revision(job: Job) -> str:
    """Changes when a panel that waits for the job may have something new to show."""
    return f"{job.state} {len(job.stages)} {job.is_first_use} {job.state == 'queued' and worker_is_running()}"


class Visit:
    """It notes what a panel reads, so that the browser asks for the panel again only when that changes."""

    def __init__(self, store: Store, state: Mapping[str, str], *, default_dataset: str = DEFAULT_DATASET) -> None:
        self.store = store
        self.engine = Engine(store)
        self.read: dict[str, str | None] = {}
        self.shown: dict[str, str | None] = {}
        self.chosen: dict[str, str] = {}
        """By key, the labels of the controls that were read, and that the visitor has set."""
        self.watched: dict[str, str] = {}
        self.results: dict[str, list[str]] = {}
        """The short keys of those asked for, by kind of analysis."""
        self.is_incomplete = False
        self.shows_jobs = False
        """Whether it may show a job, even one that has ended, and does not just lack a result."""
        self._state = state
        self._default_dataset = default_dataset

    def get(self, key: str) -> str | None:
        self.read[key] = self._state.get(key)
        return self.read[key]

    def get_for_control(self, key: str) -> str | None:
        """A value that is only displayed in its own control, which need not be redrawn when it is used."""
        self.shown[key] = self._state.get(key)
        return self.shown[key]

    def state_read(self) -> dict[str, str]:
        """Enough of the state to draw the same again."""
        return {key: self._state[key] for key in ("page", *self.read) if key in self._state}

    def index(self, key: str, count: int) -> int | None:
        """A number from 0 to below `count`, such as the selected node; None when there is none."""
        text = self.get(key) or ""
        return int(text) if text.isdecimal() and len(text) < 12 and int(text) < count else None

    @property
    def node(self) -> int | None:
        """The node that was clicked last."""
        return self.index("node", self.dataset.manifest.nodes)

    @cached_property
    def selection(self) -> Selection:
        """The nodes that stay selected from page to page. pages/kit/selection.py sets them."""
        nodes = listed_nodes(self.get("selection") or "", self.dataset.manifest.nodes)
        return Selection(nodes, self.get("selection-name") or "")

    @property
    def is_dark(self) -> bool:
        return self.get("theme") == "dark"

    @cached_property
    def dataset(self) -> Dataset:
        """The one in the picker."""
        if chosen := self.get("dataset"):
            if not (dataset := self.open(chosen)).is_read:
                self.watch_jobs_on(dataset.id)  # so that a page opened during the import fills in by itself
            return dataset
        try:
            return self.open(self._default_dataset)
        except NotInstalled:
            others = [each for each in self.store.datasets() if each.is_read and not each.manifest.catalogue]
            if not others:
                raise
            return others[-1]

    @property
    def network(self) -> Network:
        return self.dataset.network

    @property
    def named_network(self) -> Network:
        """With the display names and columns of its annotation files, as far as they have been read."""
        return annotated_network(self.store, self.dataset)

    def open(self, name_or_id: str) -> Dataset:
        """A dataset. For a catalogue entry that is not there yet, the panel offers to get it."""
        try:
            return self.store.open(name_or_id)
        except NotFoundError:
            if name_or_id in catalogue():
                raise NotInstalled(name_or_id) from None
            raise

    def result(self, analysis: Analysis[Value]) -> Result[Value]:
        """If it is neither stored nor quick, the panel becomes its button, or its progress.

        The browser notes it as shown, so that an export holds it.
        """
        try:
            result = self.consult(analysis)
        except Awaited as awaited:
            with suppress(NotComputed):
                self._note(self.engine.locate(awaited.analysis))
            raise
        return self._note(result)

    def _note(self, result: Result[Value]) -> Result[Value]:
        self.results.setdefault(result.analysis.name, []).append(short_key(result))
        return result

    def consult(self, analysis: Analysis[Value]) -> Result[Value]:
        """Like `result`, for one that only decides something, and is not shown."""
        analysis = analysis if analysis.is_placed else analysis.on(self.dataset)
        try:
            return self.engine.result(analysis, only_quick=True)
        except NotComputed as missing:
            ids = {dataset.id for dataset in analysis.datasets}
            entries = {dataset.manifest.catalogue for dataset in analysis.datasets} - {None}
            self._await(*(job for job in self.jobs if ids & set(job.datasets) or entry_of(job) in entries))
            raise Awaited(analysis, missing) from None

    def value(self, analysis: Analysis[Value]) -> Value:
        return self.result(analysis).value

    def stored(self, analysis: Analysis[Value]) -> Value | None:
        """Like `value`, for a panel that has something to show without it. It is redrawn when the result comes."""
        with suppress(Awaited):
            return self._note(self.consult(analysis)).value
        return None

    def positions(self, dataset: Dataset | None = None) -> Array:
        """The network's own coordinates, or else its layout."""
        dataset = dataset or self.dataset
        own = dataset.network.positions
        return self.value(Layout().on(dataset)) if own is None else own

    @cached_property
    def jobs(self) -> list[Job]:
        """The jobs under way that this visitor may see."""
        return [job for job in active_jobs() if can_see(self.store, job)]

    def watch(self, *jobs: Job) -> None:
        """Redraw the panel whenever a job is asked for, and whenever one of these moves on."""
        self.shows_jobs = True
        self._await(*jobs)

    def _await(self, *jobs: Job) -> None:
        self.is_incomplete = True
        self.watched |= {job.id: revision(job) for job in jobs if job.is_active}

    def watch_jobs_on(self, dataset_id: str | None) -> None:
        self.watch(*(job for job in self.jobs if dataset_id in job.datasets))


def entry_of(job: Job) -> str | None:
    """The catalogue entry that a job is getting."""
    return job.action["parameters"]["entry"] if job.action["name"] == "get" else None

"""Jobs on a cohort: reading its specimens, and making datasets of its groups."""

from typing import Any

from pydantic import Field

from precompute.action import Action
from precompute.pipeline import precompute
from walkscope.analysis import Engine
from walkscope.cohorts.shared_nodes import mean_network
from walkscope.cohorts.storage import read_cohort, specimens_of
from walkscope.readers.options import DEFAULTS, ReadOptions
from walkscope.store.access import MAX_NAME_LENGTH, Store
from walkscope.store.dataset import Dataset
from walkscope.store.result import digest


class ReadCohort(Action):
    name = "read-cohort"
    title = "Reading the specimens"

    dataset: str
    options: ReadOptions = DEFAULTS
    files: str = ""
    """Tells this reading from one before more files came."""

    @classmethod
    def of(cls, dataset: Dataset, options: ReadOptions) -> "ReadCohort":
        return cls(dataset=dataset.id, options=options, files=digest(dataset.manifest.files))

    def dataset_ids(self) -> tuple[str, ...]:
        return (self.dataset,)

    def check(self, store: Store) -> list[Dataset]:
        (dataset,) = super().check(store)
        store.check_can_change(dataset)
        return [dataset]

    def perform(self, engine: Engine) -> None:
        read_cohort(engine.store, self.check(engine.store)[0], self.options, engine.stage(self.title))


class MakeMeanNetworks(Action):
    """Each group's mean network, as one of the visitor's datasets."""

    name = "mean-networks"
    title = "Making mean networks"

    dataset: str
    density: float | None = Field(None, gt=0, le=1)

    def dataset_ids(self) -> tuple[str, ...]:
        return (self.dataset,)

    def check(self, store: Store) -> list[Dataset]:
        store.check_room(for_upload=True)
        return super().check(store)

    def existing(self, store: Store) -> dict[str, Dataset]:
        """By group, those that are made already of the cohort as it is now."""
        cohort, own = store.open(self.dataset), list(filter(store.can_change, store.datasets()))
        marks = {group: self._mark(cohort, group) for group in specimens_of(cohort).groups}
        return {group: each for group, mark in marks.items() for each in own if each.manifest.options == mark}

    def perform(self, engine: Engine) -> None:
        store, (cohort,) = engine.store, self.check(engine.store)
        specimens, made = specimens_of(cohort), self.existing(store)
        engine.stage(self.title)
        for group in [group for group in specimens.groups if group not in made]:
            count, top = (
                sum(each.group == group for each in specimens.usable),
                self.density and f", top {100 * self.density:g}%",
            )
            made[group] = store.create(
                f"{cohort.name}, mean of {group}{top or ''}"[-MAX_NAME_LENGTH:],
                network=mean_network(specimens, group, self.density),
                options=self._mark(cohort, group),
                description=f"The mean weights of the {count} specimens of the group “{group}” in “{cohort.name}”.",
                **cohort.manifest.model_dump(include={"simulated", "credit"}),
            )
        for dataset in made.values():
            precompute(engine, dataset)

    def _mark(self, cohort: Dataset, group: str) -> dict[str, Any]:
        members = [each.source for each in specimens_of(cohort).usable if each.group == group]
        return {
            "mean_of": digest([cohort.manifest.graph, members]),
            **self.model_dump(include={"density"}, exclude_none=True),
        }

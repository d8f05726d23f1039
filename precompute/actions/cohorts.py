"""Jobs on a cohort: reading its specimens, and making datasets of its groups."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field

from precompute.action import Action, OnDataset
from precompute.actions.importing import OnOwnDataset
from precompute.pipeline import precompute
from walkscope.analysis import Engine
from walkscope.cohorts.files import opened_files, stacks_in
from walkscope.cohorts.shared_nodes import mean_network
from walkscope.cohorts.specimens import NEGATIVE
from walkscope.cohorts.storage import JOINED, join_datasets, read_cohort, source_files, specimens_of
from walkscope.errors import InputError
from walkscope.readers.options import DEFAULTS, ReadOptions
from walkscope.readers.preview import Preview, preview
from walkscope.store.access import MAX_NAME_LENGTH, Store
from walkscope.store.dataset import MADE_FROM, Dataset
from walkscope.store.result import digest


class ReadCohort(OnOwnDataset):
    name = "read-cohort"
    title = "Reading the specimens"

    sources: str = ""
    """Tells this reading from one before more files came."""

    @classmethod
    def of(cls, dataset: Dataset, options: ReadOptions) -> Self:
        return cls(dataset=dataset.id, options=options, sources=digest(dataset.manifest.files))

    def perform(self, engine: Engine) -> None:
        read_cohort(engine.store, self.check(engine.store)[0], self.options, engine.stage(self.title))


class PreviewSpecimen(OnOwnDataset):
    """One specimen, by which the reading of all is chosen: unless named, the first that poses a question."""

    name = "preview-specimen"
    title = "Checking a specimen"

    file: str
    nodes: str | None = None
    sources: str = ""

    @classmethod
    def of(cls, dataset: Dataset, options: ReadOptions, source: str | None = None) -> Self:
        specimens = specimens_of(dataset)
        named = [each for each in specimens.rows if each.source == source]
        asking = [each for each in specimens.rows if specimens.outlines[each.source].option]
        with_files = [
            each for each in (*named, *asking, *specimens.usable, *specimens.rows) if not each.source.startswith(JOINED)
        ]
        if not with_files:
            raise InputError("No specimen has a file.")
        file, nodes = with_files[0].file, next(iter(with_files[0].nodes), None)
        return cls(dataset=dataset.id, options=options, file=file, nodes=nodes, sources=digest(dataset.manifest.files))

    def files(self, store: Store) -> list[Path]:
        """Those that it reads. One in a zip takes unpacking them all, of which the largest comes first."""
        files = source_files(store.open(self.dataset))
        return (
            [files[self.file]] if self.file in files else sorted(files.values(), key=lambda path: -path.stat().st_size)
        )

    def perform(self, engine: Engine) -> dict[str, Any]:
        with opened_files(source_files(self.check(engine.store)[0])) as files:
            stacks = list(stacks_in(files[self.file], DEFAULTS)) if self.file in files else []
            if stacks or self.file not in files:
                return Preview(understood={"format": "matrix"}, variables=stacks).model_dump(mode="json")
            options = self.options.but(negative=self.options.negative or NEGATIVE)
            return preview(files[self.file], nodes=files.get(self.nodes or ""), options=options).model_dump(mode="json")


class JoinDatasets(Action):
    name = "join-cohort"
    title = "Adding datasets"

    dataset: str
    joining: tuple[str, ...]
    group: str = ""
    """By default it is guessed from their names."""

    def dataset_ids(self) -> tuple[str, ...]:
        return self.dataset, *self.joining

    def check(self, store: Store) -> list[Dataset]:
        cohort, *joining = super().check(store)
        store.check_can_change(cohort)
        return [cohort, *joining]

    def perform(self, engine: Engine) -> None:
        store, (cohort, *joining) = engine.store, self.check(engine.store)
        progress = engine.stage(self.title)
        if not cohort.is_read:
            cohort = read_cohort(store, cohort, DEFAULTS)
        join_datasets(store, cohort, joining, self.group.strip(), progress)


class MakeMeanNetworks(OnDataset):
    """Each group's mean network, as one of the visitor's datasets."""

    name = "mean-networks"
    title = "Making mean networks"

    density: float | None = Field(None, gt=0, le=1)

    def check(self, store: Store) -> list[Dataset]:
        store.check_room(for_upload=True)
        return super().check(store)

    def existing(self, store: Store) -> dict[str, Dataset]:
        """By group, those that are made already of the cohort as it is now."""
        cohort, own = store.open(self.dataset), list(filter(store.can_change, store.datasets()))
        marks = {group: self._mark(cohort, group) for group in specimens_of(cohort).groups}
        return {group: each for group, mark in marks.items() for each in own if each.manifest.options == mark}

    def precomputed(self, store: Store) -> list[Dataset]:
        return list(self.existing(store).values())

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
            MADE_FROM: digest([cohort.manifest.graph, members]),
            **self.model_dump(include={"density"}, exclude_none=True),
        }

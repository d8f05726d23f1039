"""What a job does. The command line performs the same actions, without the queue."""

from typing import Any, ClassVar, Self

from precompute.pipeline import precompute
from walkscope.analysis import Analysis, AnalysisField, Engine
from walkscope.analysis.parameters import Parameters
from walkscope.discovery import modules_of
from walkscope.errors import NotAllowedError
from walkscope.store.access import Store
from walkscope.store.dataset import Dataset


class Action(Parameters):
    is_shared: ClassVar[bool] = False
    """Whether visitors who ask for the same get one job. An action that makes a private dataset is not shared."""

    @classmethod
    def kinds(cls) -> dict[str, type[Self]]:
        modules_of("precompute.actions")
        return super().kinds()

    def perform(self, engine: Engine) -> Any:
        """Do the work. What it returns is kept as JSON in the job's record."""
        raise NotImplementedError

    def dataset_ids(self) -> tuple[str, ...]:
        """The datasets and uploads that it reads."""
        return ()

    def label(self) -> str:
        return self.title

    def analyses(self, store: Store) -> list[Analysis[Any]]:
        """What it computes besides the pipeline. While it runs, pages do not offer to compute these."""
        return []

    def precomputed(self, store: Store) -> list[Dataset]:
        """The datasets that it runs the pipeline on."""
        return []

    def check(self, store: Store) -> list[Dataset]:
        """Refuse, before it is queued, what this visitor may not ask for. Returns the datasets that it reads."""
        datasets = [store.open(each) for each in self.dataset_ids()]
        if not all(store.can_compute(dataset) for dataset in datasets):
            raise NotAllowedError("A share link gives reading only. Ask the dataset's owner to compute this.")
        return datasets


class OnDataset(Action):
    dataset: str

    def dataset_ids(self) -> tuple[str, ...]:
        return (self.dataset,)


class Compute(Action):
    name = "compute"
    title = "Compute"
    is_shared = True

    analysis: AnalysisField
    datasets: tuple[str, ...]

    @classmethod
    def of(cls, analysis: Analysis[Any]) -> Self:
        return cls(analysis=analysis.without_datasets(), datasets=tuple(each.id for each in analysis.datasets))

    def dataset_ids(self) -> tuple[str, ...]:
        return self.datasets

    def label(self) -> str:
        return self.analysis.title

    def analyses(self, store: Store) -> list[Analysis[Any]]:
        return [self.analysis.on(*map(store.open, self.datasets))]

    def perform(self, engine: Engine) -> None:
        engine.result(self.analysis.on(*self.check(engine.store)))


class Precompute(OnDataset):
    """Every step of the pipeline that is still missing."""

    name = "precompute"
    title = "Precompute"
    is_shared = True

    def precomputed(self, store: Store) -> list[Dataset]:
        return [store.open(self.dataset)]

    def perform(self, engine: Engine) -> list[str]:
        return precompute(engine, self.check(engine.store)[0])

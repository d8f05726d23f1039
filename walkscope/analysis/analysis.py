"""What an analysis is, and what it is given to work with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, Protocol, Self, TypeVar

from pydantic import BeforeValidator, Field, PlainSerializer, PrivateAttr

from walkscope.analysis.parameters import Parameters
from walkscope.errors import InputError
from walkscope.network import Network
from walkscope.progress import Progress, silent
from walkscope.store.dataset import Dataset

Value = TypeVar("Value")
LARGEST_SEED = 2**31 - 1
Seed = Annotated[int, Field(ge=0, le=LARGEST_SEED)]
Words = Annotated[str, Field(max_length=1_000)]


class Analysis(Parameters, Generic[Value]):
    """One computation, with its parameters and their defaults, its needs and its version."""

    version: ClassVar[int] = 1
    """Raised when the same parameters would give another value, or another layout of it."""
    uses_network: ClassVar[bool] = True
    """False for a simulation, which is on no dataset."""
    uses_node_table: ClassVar[bool] = False
    """Whether it reads coordinates, display names or attributes."""
    reads_attached: ClassVar[str | None] = None
    """The role of the network's attached files, such as its annotations, that follow it among the datasets."""

    _datasets: tuple[Dataset, ...] | None = PrivateAttr(None)

    def run(self, context: "Context") -> Value:
        """Compute. The return annotation is the type that the stored value is rebuilt as."""
        raise NotImplementedError

    def needs(self, context: "Context") -> Sequence["Analysis[Any]"]:
        """The analyses whose values `run` reads."""
        return ()

    def resolved(self, context: "Context") -> Self:
        """With its defaults filled in, so that equal requests share a result. It may read other values."""
        return self

    def is_quick(self, context: "Context") -> bool:
        """Whether it surely ends within about a second."""
        return False

    def on(self, *datasets: Dataset) -> Self:
        """The same analysis of these datasets: usually one, several for a comparison, none for a simulation."""
        placed = self.model_copy()
        placed._datasets = datasets
        return placed

    def without_datasets(self) -> Self:
        bare = self.model_copy()
        bare._datasets = None
        return bare

    @property
    def is_placed(self) -> bool:
        """Whether `on` has given it its datasets."""
        return self._datasets is not None

    @property
    def datasets(self) -> tuple[Dataset, ...]:
        return self._datasets or ()


AnalysisField = Annotated[Any, BeforeValidator(Analysis.parse), PlainSerializer(lambda analysis: analysis.describe())]
"""A parameter that is itself an analysis, such as the partition to measure."""


def named_analysis(name: str, parameters: Mapping[str, Any] | None = None) -> Analysis[Any]:
    kinds: dict[str, type[Analysis[Any]]] = Analysis.kinds()
    if name not in kinds:
        raise InputError(f"There is no step “{name}”. The steps are: {', '.join(sorted(kinds))}.")
    return kinds[name](**(parameters or {}))


class Computed(Protocol):
    def get(self, analysis: Analysis[Value]) -> Value: ...
    def has(self, analysis: Analysis[Any]) -> bool: ...


@dataclass(frozen=True)
class Context:
    """An analysis's datasets, and the values of other analyses. Those are on its first dataset unless they say not."""

    computed: Computed
    datasets: tuple[Dataset, ...]
    progress: Progress = silent

    @property
    def dataset(self) -> Dataset:
        if not self.datasets:
            raise InputError("This analysis needs a dataset.")
        return self.datasets[0]

    @property
    def network(self) -> Network:
        return self.dataset.network

    def placed(self, analysis: Analysis[Value]) -> Analysis[Value]:
        return analysis if analysis.is_placed else analysis.on(*self.datasets[:1])

    def get(self, analysis: Analysis[Value]) -> Value:
        return self.computed.get(self.placed(analysis))

    def has(self, analysis: Analysis[Any]) -> bool:
        return self.computed.has(self.placed(analysis))

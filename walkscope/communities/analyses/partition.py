"""What every analysis that divides the nodes into communities has in common."""

from typing import Annotated, Any, Generic, Self

import pandas as pd
from pydantic import BeforeValidator, PlainSerializer

from walkscope.analysis import Analysis, Caution, Context, Figures, Result, Value
from walkscope.arrays import Array, Sparse
from walkscope.communities.partition import Partition, summarise
from walkscope.figures.scene import Groups, Scene
from walkscope.network import Network
from walkscope.walk.walker import direction_cautions


class Partitioning(Analysis[Value], Generic[Value]):
    """Its value has `labels`."""

    def label(self) -> str:
        """The method and the parameters that tell it from other runs, for legends."""
        return self.title

    def matrix(self, network: Network) -> Sparse:
        """The reading of the network that it divides, and by which its communities are measured."""
        return network.adjacency

    def placed(self, context: Context) -> Self:
        """On the datasets that it reads, of those of an analysis that builds on it."""
        return self.on(context.dataset)


class PartitionResult(Result[Value]):
    analysis: Partitioning[Value]

    def cautions(self) -> list[Caution]:
        return direction_cautions(self.network)

    def node_columns(self) -> dict[str, Array]:
        return {f"{self.analysis.name}_community": as_partition(self.value).shown_for()}

    def table(self) -> pd.DataFrame:
        partition = as_partition(self.value)
        return summarise(self.analysis.matrix(self.network), partition.labels).table(partition)

    def figures(self) -> Figures:
        return {f"Communities: {self.analysis.label()}": Scene(groups(as_partition(self.value)))}


PartitionField = Annotated[
    Any, BeforeValidator(Partitioning.parse), PlainSerializer(lambda analysis: analysis.describe())
]


class WeightedPartitioning(Partitioning[Partition]):
    """A method whose user may turn the weights off."""

    weighted: bool = True

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update={"weighted": self.weighted and context.dataset.manifest.weighted})

    def matrix(self, network: Network) -> Sparse:
        return network.adjacency if self.weighted else network.binary


class WeightedPartitionResult(PartitionResult[Partition]):
    analysis: WeightedPartitioning

    def on_which_network(self) -> str:
        return f"on the {'weighted' if self.analysis.weighted else 'unweighted'}, undirected network"


def as_partition(value: Any) -> Partition:
    return value if isinstance(value, Partition) else Partition(value.labels)


def groups(partition: Partition, title: str = "Community") -> Groups:
    return Groups(partition.labels, title, partition.names, "In no community")

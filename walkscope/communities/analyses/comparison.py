"""Two partitions beside each other."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from walkscope.analysis import Analysis, Context, Result
from walkscope.communities.analyses.diffusion import Diffusion
from walkscope.communities.analyses.partition import PartitionField
from walkscope.communities.analyses.walktrap import Walktrap
from walkscope.communities.comparison import compare
from walkscope.communities.partition import side_by_side


class PartitionComparison(Analysis[pd.DataFrame]):
    name = "partition-comparison"
    title = "Two partitions side by side"
    reads_attached = "annotations"

    first: PartitionField = Diffusion()
    second: PartitionField = Walktrap()

    def resolved(self, context: Context) -> Self:
        return self.model_copy(update={"first": self.first.resolved(context), "second": self.second.resolved(context)})

    def needs(self, context: Context) -> Sequence[Analysis[Any]]:
        return [self.first.placed(context), self.second.placed(context)]

    def run(self, context: Context) -> pd.DataFrame:
        labels = [context.get(need).labels for need in self.needs(context)]
        agreement = compare(*labels)
        table = side_by_side(context.network, labels)
        table.insert(0, "partition", np.array([self.first.label(), self.second.label()], dtype=object))
        return table.assign(nmi=agreement.nmi, ari=agreement.ari, jaccard_match=agreement.jaccard)


class PartitionComparisonResult(Result[pd.DataFrame]):
    analysis: PartitionComparison
    table_name = "partition-comparison"

    def table(self) -> pd.DataFrame:
        return self.value

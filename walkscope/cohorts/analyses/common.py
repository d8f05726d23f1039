"""What the analyses of a cohort share."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Self

from pydantic import Field

from walkscope.analysis import Analysis, Caution, Context, Result, Seed, Value
from walkscope.cohorts.design import MOST_RELABELLINGS, Design
from walkscope.cohorts.specimens import Specimens
from walkscope.cohorts.storage import specimens_of
from walkscope.wording import listed

Relabellings = Annotated[int, Field(ge=1, le=MOST_RELABELLINGS)]
BENJAMINI = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach to "
    "multiple testing. Journal of the Royal Statistical Society B 57: 289–300."
)


class BetweenGroups(Analysis[Value]):
    """A test, which a change to the sample sheet outdates."""

    uses_node_table = True

    groups: tuple[str, ...] = ()
    """By default all, with the controls last. A difference is the first minus the second."""
    paired: bool | None = None
    """By default, as the sample sheet has it."""
    seed: Seed = 0

    def design(self, context: Context) -> Design:
        return specimens_of(context.dataset).design(self.groups, self.paired)

    def resolved(self, context: Context) -> Self:
        design = self.design(context)
        return self.model_copy(update={"groups": design.names, "paired": design.paired})


class CohortResult(Result[Value]):
    @cached_property
    def specimens(self) -> Specimens:
        return specimens_of(self.dataset)

    @property
    def colour_order(self) -> list[str]:
        """The controls first."""
        return self.specimens.groups[::-1]


def design_cautions(specimens: Specimens, design: Design) -> list[Caution]:
    taken = set(design.rows.tolist())
    unpaired = [
        each.name for place, each in enumerate(specimens.usable) if each.group in design.names and place not in taken
    ]
    lone = [group for group, size in Counter(each.group for each in specimens.usable).items() if group and size == 1]
    texts = [
        design.too_small(),
        lone and f"Not compared, and of one specimen only: the group {listed(lone)}.",
        unpaired and f"Left out for want of a partner: {listed(unpaired)}.",
    ]
    return [Caution(text) for text in texts if isinstance(text, str)]


def relabelled(design: Design, *, exact: bool, sampled: int, seed: int) -> str:
    within = f" within {'pairs' if len(design.names) == 2 else 'matched sets'}" if design.paired else ""
    if exact:
        return f"all {design.count:,} relabellings of the specimens{within}"
    return f"{sampled:,} random relabellings of the specimens{within} (seed {seed})"

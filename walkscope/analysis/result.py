"""An analysis's value, and all that is said of it: cautions, verdicts, tables, figures and methods."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias, get_type_hints

import pandas as pd

from walkscope.analysis.analysis import Analysis, Context, Value
from walkscope.arrays import Array
from walkscope.errors import WalkscopeError
from walkscope.figures.scene import Scene
from walkscope.network import Network
from walkscope.store.dataset import Dataset
from walkscope.store.result import StoredValue
from walkscope.verdict import Verdict

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Figures: TypeAlias = "dict[str, Scene | Figure]"
"""By caption."""
_RESULT_TYPES: dict[type, type["Result[Any]"]] = {}


class NotComputed(WalkscopeError):
    def __init__(self, analysis: Analysis[Any], *, damaged: bool = False) -> None:
        super().__init__(f"{analysis.title}: {'the stored result is damaged' if damaged else 'not computed yet'}.")
        self.analysis = analysis
        self.damaged = damaged


@dataclass(frozen=True)
class Caution:
    """What a reader must know before believing a result. It names no flag and no button."""

    text: str
    remedy: str | None = None
    """A key for what would mend it, such as "lazy-walk", for a page to offer as a control."""
    is_grave: bool = False
    """Whether the result is so poor that another should come before it."""


@dataclass(frozen=True, eq=False)
class Result(Generic[Value]):
    """A subclass reports the kind of analysis that it annotates `analysis` with, and that kind's subclasses."""

    table_name: ClassVar[str | None] = None
    """The name of `table` in `walkscope export` and `GraphObject.table`."""
    cites: ClassVar[Sequence[str]] = ()
    """The papers to cite for it."""

    analysis: Analysis[Value]
    """With its defaults filled in."""
    context: Context
    stored: StoredValue
    needs: dict[str, Analysis[Any]]
    """By the key of their results."""

    def __init_subclass__(cls) -> None:
        if kind := inspect.get_annotations(cls).get("analysis"):
            _RESULT_TYPES[kind] = cls

    @property
    def key(self) -> str:
        return self.stored.key

    @property
    def dataset(self) -> Dataset:
        return self.context.dataset

    @property
    def network(self) -> Network:
        return self.context.network

    @property
    def value(self) -> Value:
        """Callers share it, so it must not be changed. Raises NotComputed."""
        if not self.stored.is_whole:
            raise NotComputed(self.analysis.on(*self.context.datasets), damaged=self.stored.is_damaged)
        return self.stored.load(_value_type(type(self.analysis)))

    def cautions(self) -> list[Caution]:
        """Pages show them as notices, commands on stderr, Python as warnings, and the report beside the result."""
        return []

    def verdicts(self) -> list[Verdict]:
        return []

    def node_columns(self) -> dict[str, Array]:
        """Its columns in the node table."""
        return {}

    def edge_columns(self) -> dict[str, Array]:
        """What it has to say of each segment, for a picture's style."""
        return {}

    def table(self) -> pd.DataFrame | None:
        return None

    def figures(self) -> Figures:
        return {}

    def methods(self) -> str:
        """Its sentences in the report's methods, with the real parameters and seed."""
        return ""


def result_type(kind: type[Analysis[Any]]) -> type[Result[Any]]:
    return next((_RESULT_TYPES[each] for each in kind.__mro__ if each in _RESULT_TYPES), Result)


@cache
def _value_type(kind: Any) -> Any:
    return get_type_hints(kind.run)["return"]

"""The array types that the library passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray
from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = csr_array


def is_numeric(column: Any) -> bool:
    """Whether an array or a series holds amounts, and not texts or yes and no."""
    return column.dtype.kind in "fiu"

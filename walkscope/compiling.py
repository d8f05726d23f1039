"""Kernels: functions that numba compiles. Numba is slow to import, so that waits for the first call of one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property, update_wrapper
from typing import Any

FIRST_USE = "This first use is slower, while Walkscope compiles its calculations for this computer."
_WAITING: list[Callable[[], object]] = []
_UNDER_WAY: list[object] = []
"""The function that is being compiled, and those that called for it."""


def compiled(function: Callable[..., Any] | None = None, /, **options: Any) -> Any:
    """Make a kernel, which is kept on disk and releases the GIL. `options` are those of `numba.njit`."""
    return _Kernel(function, options) if function else lambda function: _Kernel(function, options)


def intrinsic(definition: Callable[..., Any]) -> Any:
    """Numba's `intrinsic`, for kernels to call. The definition imports what it needs of numba itself."""
    return _Intrinsic(definition)


@contextmanager
def on_first_use(tell: Callable[[], object]) -> Iterator[None]:
    """Call `tell` once, when any thread begins to compile a kernel that is not on disk."""
    _WAITING.append(tell)
    try:
        yield
    finally:
        with suppress(ValueError):
            _WAITING.remove(tell)


def is_compiling() -> bool:
    return bool(_UNDER_WAY)


class _Kernel:
    __name__: str

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        update_wrapper(self, function)
        # Numba reads these two names to inline a function.
        self.py_func, self.targetoptions = function, {"nogil": True, "no_cfunc_wrapper": True, **options}

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._from_python(*arguments, **named)

    def __reduce__(self) -> str:
        return self.__name__

    @cached_property
    def _from_python(self) -> Any:
        return _numba().njit(self.py_func, cache=True, **self.targetoptions)

    @cached_property
    def _from_kernels(self) -> Any:
        """Without the code that unpacks Python's objects, which takes longer to compile than a short function."""
        return _numba().njit(self.py_func, no_cpython_wrapper=True, **self.targetoptions)

    @property
    def _numba_type_(self) -> Any:
        """What numba takes this for, when it meets it in another kernel."""
        return _numba().typeof(self._from_kernels)


class _Intrinsic:
    def __init__(self, definition: Callable[..., Any]) -> None:
        self._definition = definition

    @cached_property
    def _numba_type_(self) -> Any:
        from numba.core.registry import cpu_target
        from numba.extending import intrinsic

        defined = intrinsic(self._definition)
        cpu_target.typing_context.refresh()
        return cpu_target.typing_context.resolve_value_type(defined)


@intrinsic
def filled(typing: Any, array: Any, value: Any) -> Any:
    """`filled(np.empty(n), 0)`, in a kernel. `np.zeros` and `np.full` take five times as long to compile."""
    from numba.core import cgutils, imputils

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        made = context.make_array(array)(context, builder, arguments[0])
        item = context.get_value_as_data(builder, array.dtype, context.cast(builder, arguments[1], value, array.dtype))
        with cgutils.for_range(builder, made.nitems) as loop:
            builder.store(item, builder.gep(made.data, [loop.index]))
        return imputils.impl_ret_borrowed(context, builder, array, arguments[0])

    return (array(array, value), generate) if array.is_contig else None


@cache
def _numba() -> Any:
    import numba
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, begun: Any) -> None:
            _UNDER_WAY.append(begun)
            while _WAITING:
                _WAITING.pop()()

        def on_end(self, ended: Any) -> None:
            _UNDER_WAY.pop()

    event.register("numba:compile", Listener())
    return numba

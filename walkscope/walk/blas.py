"""Calls from kernels to SciPy's BLAS and LAPACK, which work in place on parts of one array."""

from functools import cache
from typing import Any, NamedTuple

from walkscope.compiling import intrinsic

LOWER, LEFT, RIGHT, PLAIN, TRANSPOSED, NOT_UNIT = b"LLRNTN"


class Routines(NamedTuple):
    """Their addresses differ between processes, so a kernel that is kept on disk takes them as an argument."""

    dgemm: int
    dsymm: int
    dsyrk: int
    dtrsm: int
    dpotrf: int
    dpotri: int


@cache
def routines() -> Routines:
    from numba.extending import get_cython_function_address

    modules = ["blas"] * 4 + ["lapack"] * 2
    named = zip(modules, Routines._fields, strict=True)
    return Routines(*(get_cython_function_address(f"scipy.linalg.cython_{module}", name) for module, name in named))


def _call_code(typing: Any, address: Any, values: Any) -> Any:
    """call(address, values) passes each value by reference, as Fortran takes it.

    A whole number takes 64 bits, of which a little-endian processor reads a letter or a shorter number just as well.
    """
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        references = []
        for kind, value in zip(values, cgutils.unpack_tuple(builder, arguments[1]), strict=True):
            if isinstance(kind, types.Array):
                reference = context.make_array(kind)(context, builder, value).data
            else:
                wide = types.float64 if isinstance(kind, types.Float) else types.int64
                reference = cgutils.alloca_once_value(builder, context.cast(builder, value, kind, wide))
            references.append(builder.bitcast(reference, cgutils.voidptr_t))
        routine = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] * len(references))
        builder.call(builder.inttoptr(arguments[0], routine.as_pointer()), references)

    return types.void(address, values), generate


call: Any = intrinsic(_call_code)

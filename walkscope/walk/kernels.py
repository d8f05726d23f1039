"""Compiled products of a sparse matrix with vectors.

A panel is 16 vectors side by side, (n, 16), so that a node's float32 values are one cache line and one AVX-512
register. A matrix is its CSR arrays, as `triple` makes them.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from walkscope.arrays import Array, Sparse
from walkscope.compiling import compiled, intrinsic

LANES = 16
CACHE_LINE = 64
PREFETCH_ENTRIES = 40
TERM_RUN = 1_024

Triple: TypeAlias = tuple[Array, Array, Array]


def triple(matrix: Sparse) -> Triple:
    """The matrix as the kernels take it. The indices are padded, because the kernels look ahead in them."""
    indices = np.pad(matrix.indices.astype(np.uint32), (0, PREFETCH_ENTRIES))
    return matrix.indptr.astype(np.uint32), indices, matrix.data.astype(np.float64, copy=False)


def zero_panels(count: int, rows: int, dtype: DTypeLike) -> Array:
    """(count, rows, 16) zeros that start on a cache line. NumPy's own would split every row over two."""
    size = count * rows * LANES * np.dtype(dtype).itemsize
    raw = np.zeros(size + CACHE_LINE, np.uint8)
    skip = -raw.ctypes.data % CACHE_LINE
    return raw[skip : skip + size].view(dtype).reshape(count, rows, LANES)


def _combine_code(
    typing: Any, indices: Any, data: Any, start: Any, stop: Any, source: Any, a: Any, target: Any, row: Any, b: Any
) -> Any:
    """target[row] = a · Σ data[e] · source[indices[e]] + b · target[row], over start ≤ e < stop, in data's precision.

    This is LLVM vector code, which runs on any processor. Numba's own vectoriser keeps such a sum in memory.
    """
    from llvmlite import ir
    from numba.core import cgutils, types

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        indices_at, data_at, source_at, target_at = (
            context.make_array(signature.args[place])(context, builder, arguments[place]).data for place in (0, 1, 4, 6)
        )
        _, _, first, last, _, a_value, _, row_value, b_value = arguments
        vector = ir.VectorType(context.get_value_type(data.dtype), LANES)
        word = context.get_value_type(types.intp)
        flag, fused = ir.IntType(32), ("contract",)
        prefetch_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        prefetch = cgutils.get_or_insert_function(builder.module, prefetch_type, "llvm.prefetch.p0")

        def panel_row(base: Any, number: Any, element: Any) -> Any:
            lanes = ir.VectorType(context.get_value_type(element), LANES)
            return builder.bitcast(builder.gep(base, [builder.mul(number, word(LANES))]), lanes.as_pointer())

        def source_row(entry: Any) -> Any:
            column = builder.zext(builder.load(builder.gep(indices_at, [entry])), word)
            return panel_row(source_at, column, source.dtype)

        def broadcast(value: Any) -> Any:
            single = builder.insert_element(vector(ir.Undefined), value, flag(0))
            return builder.shuffle_vector(single, single, ir.VectorType(flag, LANES)(None))

        def add_entry(total: Any, entry: Any) -> None:
            ahead = builder.bitcast(source_row(builder.add(entry, word(PREFETCH_ENTRIES))), cgutils.voidptr_t)
            builder.call(prefetch, [ahead, flag(0), flag(3), flag(1)])  # to read, into every cache, as data
            values = builder.load(source_row(entry), align=4)
            if source.dtype != data.dtype:
                values = builder.fpext(values, vector)
            term = builder.fmul(broadcast(builder.load(builder.gep(data_at, [entry]))), values, flags=fused)
            builder.store(builder.fadd(builder.load(total), term, flags=fused), total)

        # With two sums, neither waits for its last addition.
        evens, odds = (cgutils.alloca_once_value(builder, vector(None)) for _ in range(2))
        final = builder.sub(last, word(1))
        with cgutils.for_range_slice(builder, first, final, word(2)) as (entry, _):
            add_entry(evens, entry)
            add_entry(odds, builder.add(entry, word(1)))
        with builder.if_then(builder.trunc(builder.sub(last, first), ir.IntType(1))):
            add_entry(evens, final)
        total = builder.fadd(builder.load(evens), builder.load(odds))
        place = panel_row(target_at, row_value, data.dtype)
        new = builder.fmul(broadcast(a_value), total, flags=fused)
        old = builder.fmul(broadcast(b_value), builder.load(place, align=4), flags=fused)
        builder.store(builder.fadd(new, old, flags=fused), place, align=4)

    number = data.dtype
    return types.void(indices, data, types.intp, types.intp, source, number, target, types.intp, number), generate


combine = intrinsic(_combine_code)


@compiled
def recur(matrix: Triple, tiles: Array, a: Array, b: Array, current: Array, previous: Array) -> None:
    """For each step j: previous = a[j] · matrix @ current + b[j] · previous, and the two panels swap roles.

    A tile's rows refer only to the tiles on either side. So each step follows one tile behind the step before it,
    and finds its operands still in the cache.
    """
    indptr, indices, data = matrix
    count = len(tiles) - 1
    for wave in range(count + len(a) - 1):
        for step in range(max(0, wave - count + 1), min(len(a), wave + 1)):
            source, target = (previous, current) if step % 2 else (current, previous)
            a_step, b_step = a[step], b[step]
            for row in range(np.uint64(tiles[wave - step]), np.uint64(tiles[wave - step + 1])):
                combine(indices, data, indptr[row], indptr[row + np.uint64(1)], source, a_step, target, row, b_step)


@compiled
def lane_moments(
    matrix: Triple, tiles: Array, depth: int, current: Array, previous: Array, probes: tuple[Array, ...], moments: Array
) -> None:
    """Add weight · (T_m(matrix) @ current).flat[place] to moments[m, group], for every m and every probe.

    The probes are rising places, their weights, their groups, and each tile's first probe. Steps follow one another
    as in `recur`, `depth` at a time.
    """
    indptr, indices, data = matrix
    places, weights, groups, first_probes = probes
    count = len(tiles) - 1
    for first in range(0, len(moments), depth):
        steps = min(depth, len(moments) - first)
        for wave in range(count + steps - 1):
            for step in range(max(0, wave - count + 1), min(steps, wave + 1)):
                m, tile = first + step, wave - step
                source, target = (previous, current) if m % 2 else (current, previous)
                a, b = (2.0, -1.0) if m else (1.0, 0.0)
                for row in range(np.uint64(tiles[tile]), np.uint64(tiles[tile + 1])):
                    combine(indices, data, indptr[row], indptr[row + np.uint64(1)], source, a, target, row, b)
                for probe in range(first_probes[tile], first_probes[tile + 1]):
                    moments[m, groups[probe]] += weights[probe] * source.flat[places[probe]]


@compiled
def multiply_rows(matrix: Triple, lift: float, panels: Array, start: int, vectors: Array, products: Array) -> None:
    """Fill `vectors` with the panels' rows from `start`, side by side, and `products` with (matrix + lift) @ them."""
    indptr, indices, data = matrix
    count = len(panels)
    vector_rows, product_rows = vectors.reshape(-1, LANES), products.reshape(-1, LANES)
    for number in range(count):
        panel = panels[number]
        for offset in range(len(vectors)):
            row, place = start + offset, offset * count + number
            for lane in range(LANES):
                vector_rows[place, lane] = product_rows[place, lane] = panel[row, lane]
            combine(indices, data, indptr[row], indptr[row + 1], panel, 1.0, product_rows, place, lift)


@compiled
def residual_sums(matrix: Triple, panel: Array, values: Array) -> Array:
    """For each lane x, with r = matrix @ x − value · x: the sums x·x, x·r and r·r, in float64."""
    indptr, indices, data = matrix
    sums, product = np.zeros((3, LANES)), np.zeros((1, LANES))
    for row in range(len(panel)):
        combine(indices, data, indptr[row], indptr[row + 1], panel, 1.0, product, 0, 0.0)
        for lane in range(LANES):
            x = np.float64(panel[row, lane])
            residual = product[0, lane] - values[lane] * x
            sums[0, lane] += x * x
            sums[1, lane] += x * residual
            sums[2, lane] += residual * residual
    return sums


@compiled
def chebyshev_terms(matrix: Triple, terms: Array, first: int, stop: int) -> None:
    """Put T_m(matrix) @ x in row m % len(terms), for first ≤ m < stop. The two terms before `first` must be there."""
    indptr, indices, data = matrix
    ring = len(terms)
    for m in range(first, stop):
        new, current, previous = terms[m % ring], terms[(m - 1) % ring], terms[max(m - 2, 0) % ring]
        a, b = (1.0, 0.0) if m == 1 else (2.0, -1.0)
        entry = np.uint64(0)
        for row in range(len(new)):
            total, end = 0.0, np.uint64(indptr[row + 1])
            while entry < end:
                total += data[entry] * current[indices[entry]]
                entry += np.uint64(1)
            new[row] = a * total + b * previous[row]


@compiled(fastmath={"contract"})
def add_terms(weights: Array, terms: Array, sums: Array) -> None:
    """sums += weights @ terms, in place and skipping zero weights, which are more than half of them."""
    for start in range(0, sums.shape[1], TERM_RUN):
        for row in range(len(weights)):
            target = sums[row, start : start + TERM_RUN]
            for number, weight in enumerate(weights[row]):
                if weight:
                    term = terms[number, start : start + TERM_RUN]
                    for place in range(len(target)):
                        target[place] += weight * term[place]

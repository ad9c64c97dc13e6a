"""Ops on sparse tensors in coordinate form, and the sparse segment reductions behind embedding lookups."""

import numpy as np

from ._values import Values, array


def int64(values):
    return array(values, "int64")


def sparse(v, shape, dtype="float32", density=0.4, shuffled=False):
    """(indices, values, shape), in row-major order unless shuffled."""
    size = int(np.prod(shape))
    flat = v.rng.permutation(size)[: int(np.ceil(density * size))]
    indices = np.stack(np.unravel_index(flat if shuffled else np.sort(flat), shape), -1)
    return int64(indices), v.any([len(flat)], dtype), int64(shape)


def named(names, tensor):
    return dict(zip(names.split(), tensor))


def layouts(v):
    """(shape, dtype, density)"""
    return [
        (v.shape(2, 3, 6), "float32", 0.4),
        (v.shape(3), "float32", 0.3),
        (v.shape(2), "float64", 1),
        (v.shape(2, 3, 6), "int64", 0.3),
        (v.shape(2, 3, 5), "string", 0.4),
        (v.shape(2), "float32", 0),
    ]


def record_structure(r, v):
    for shape, dtype, density in layouts(v):
        tensor = named("sparse_indices sparse_values output_shape", sparse(v, shape, dtype, density))
        r.case("SparseToDense", default_value=v.any([], dtype), **tensor)

        tensor = named("input_indices input_values input_shape", sparse(v, shape, dtype, density, shuffled=True))
        r.case("SparseReorder", **tensor)

        indices, values, dense_shape = sparse(v, shape, dtype, density)
        start, size = [v.int(0, 1) for _ in shape], [v.int(2, extent + 1) for extent in shape]
        r.case("SparseSlice", indices=indices, values=values, shape=dense_shape, start=int64(start), size=int64(size))

        axis = v.axis(len(shape))
        parts = [
            sparse(v, np.where(np.arange(len(shape)) == axis % len(shape), v.int(1, 3), shape), dtype, density)
            for _ in range(3)
        ]
        r.case("SparseConcat", concat_dim=axis, gradient=False, **named("indices values shapes", zip(*parts)))

        indices, values, dense_shape = sparse(v, [v.int(6, 9), *shape[1:]], dtype, density)
        kept = np.isin(indices[:, 0], v.permutation(dense_shape[0])[3:])
        r.case(
            "SparseFillEmptyRows",
            indices=indices[kept],
            values=values[kept],
            dense_shape=dense_shape,
            default_value=v.any([], dtype),
        )

    tensor = named("sparse_indices sparse_values output_shape", sparse(v, [4, 5], shuffled=True))
    r.case("SparseToDense", default_value=0.0, validate_indices=False, **tensor)
    r.case(
        "SparseToDense",
        sparse_indices=sorted(v.permutation(9)[:4]),
        output_shape=[9],
        sparse_values=True,
        default_value=False,
    )
    r.case("SparseToDense", sparse_indices=v.int(0, 4), output_shape=[5], sparse_values=7, default_value=-1)
    for indices in ([[1, 0], [0, 1]], [[0, 1], [0, 1]], [[0, 0], [0, 2]]):  # out of order, repeated, out of bounds
        r.error(
            "SparseToDense", sparse_indices=indices, output_shape=[2, 2], sparse_values=[1.0, 2.0], default_value=0.0
        )
    indices, values, shape = sparse(v, [3, 4])
    r.error("SparseReorder", input_indices=indices, input_values=values[1:], input_shape=shape)
    r.error("SparseSlice", indices=indices, values=values, shape=shape, start=int64([0]), size=int64([1]))
    r.error("SparseConcat", indices=[indices] * 2, values=[values] * 2, shapes=[shape, shape + 1], concat_dim=0)
    r.error("SparseFillEmptyRows", indices=int64([[3, 0]]), values=[1.0], dense_shape=shape, default_value=0.0)

    a, b, c = v.shape(3, 2, 5)
    for new_shape, density in [
        ([a * b, c], 0.3),
        ([-1], 0.3),
        ([c, -1, a], 0.3),
        ([a, b, c], 0.3),
        ([1, b, 1, -1], 0.3),
        ([-1, b], 0),
    ]:
        indices, _, shape = sparse(v, [a, b, c], density=density, shuffled=v.flag())
        r.case("SparseReshape", input_indices=indices, input_shape=shape, new_shape=int64(new_shape))
    huge = int64([2**30, 2**30])  # flat positions lie beyond 2^53
    r.case(
        "SparseReshape",
        input_indices=v.ints([4, 2], 0, 2**30 - 1, "int64"),
        input_shape=huge,
        new_shape=int64([-1, 2**20]),
    )
    r.error("SparseReshape", input_indices=indices, input_shape=shape, new_shape=int64([7, -1]))


def record_segments(r, v):
    for kind in ("Sum", "Mean", "SqrtN"):
        for suffix in ("", "WithNumSegments"):
            op = f"SparseSegment{kind}{suffix}"
            for row, count, dtype, index_dtype in [
                ([v.int(2, 5)], 8, "float32", "int32"),
                ([], 6, "float32", "int32"),
                ([17], 25, "float32", "int64"),
                (v.shape(2), 3, "float32", "int32"),  # some segments stay empty
                ([3], 7, "float64", "int64"),
                ([4], 6, "float16", "int32"),
                ([3], 0, "float32", "int32"),
            ]:
                ids = {
                    "indices": v.ints([count], 0, 5, index_dtype),
                    "segment_ids": np.sort(v.ints([count], 0, 4, index_dtype)),
                }
                extra = {"num_segments": v.int(5, 7)} if suffix else {}
                r.case(op, data=v.normal([6, *row], dtype), gradient=count > 0, **ids, **extra)
            r.error(op, data=v.normal([3, 2]), indices=[0, 3], segment_ids=[0, 1], **extra)
            r.error(op, data=v.normal([3, 2]), indices=[0, 1, 2], segment_ids=[1, 0, 1], **extra)


def record_arithmetic(r, v):
    for adjoint_a, adjoint_b, columns, dtype, density in [
        (False, False, v.int(2, 5), "float32", 0.4),
        (True, False, v.int(2, 5), "float32", 0.4),
        (False, True, v.int(2, 5), "float32", 0.4),
        (True, True, 17, "float32", 0.4),
        (False, False, 33, "float32", 0.2),
        (False, False, 1, "float64", 0.6),
        (True, True, 3, "complex64", 0.5),
        (False, False, 3, "float32", 0),
    ]:
        rows, inner = v.shape(2, 3, 7)
        a = sparse(v, [inner, rows] if adjoint_a else [rows, inner], dtype, density, shuffled=v.flag())
        a, b = (
            named("a_indices a_values a_shape", a),
            v.normal([columns, inner] if adjoint_b else [inner, columns], dtype),
        )
        r.case("SparseTensorDenseMatMul", b=b, adjoint_a=adjoint_a, adjoint_b=adjoint_b, **a)
    r.error("SparseTensorDenseMatMul", b=v.normal([inner + 1, 2]), **a)

    for shape, dtype, axes in [
        (v.shape(2, 3, 6), "float32", [1]),
        (v.shape(3), "float32", v.axes(3, 2)),
        (v.shape(3), "float32", [0]),
        (v.shape(2, 3, 5), "float64", [0, -1]),
    ]:
        first, second = sparse(v, shape, dtype, 0.6), sparse(v, shape, dtype)
        a, b = named("a_indices a_values a_shape", first), named("b_indices b_values b_shape", second)
        sp = named("sp_indices sp_values sp_shape", first)
        positive = named("input_indices input_values input_shape", (first[0], abs(first[1]), first[2]))
        r.case("SparseAdd", thresh=array(v.pick([0, 0.5]), dtype), **a, **b)
        r.case("SparseTensorDenseAdd", b=v.normal(shape, dtype), **a)
        r.case("SparseDenseCwiseMul", dense=v.normal(shape[v.int(0, 1) :], dtype), **sp)
        r.case("SparseSoftmax", **sp)
        r.case("SparseReduceSum", reduction_axes=axes, keep_dims=v.flag(), **positive)
    r.error("SparseAdd", thresh=array(0, dtype), **a, **b | {"b_shape": int64(shape) + 1})
    r.error("SparseTensorDenseAdd", b=v.normal([7, 7], dtype), **a)
    r.error("SparseDenseCwiseMul", dense=v.normal([7], dtype), **sp)
    r.error("SparseReduceSum", reduction_axes=[2], **positive)


def record(r):
    v = Values(r.rng)
    for part in (record_structure, record_segments, record_arithmetic):
        part(r, v)

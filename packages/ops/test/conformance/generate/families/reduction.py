"""Reductions, scans, segment reductions, counting, ranking and searching."""

from itertools import product

import numpy as np
import tensorflow as tf

from ._values import INF, NAN, SIMD_SIZES, Values, array

HALVES = ("float16", "bfloat16")


def operand(v, op, shape, dtype="float32"):
    """Well-conditioned values for `op`: no ties for extrema, no cancellation for sums, no overflow for products."""
    if "Max" in op or "Min" in op:
        return v.any(shape, dtype) if "int" in dtype else v.distinct(shape, dtype)
    if "int" in dtype:
        largest = (
            {"int32": 99, "int64": 2**58}[dtype] if "prod" not in op.lower() else {"int32": 9, "int64": 40000}[dtype]
        )
        return v.ints(shape, -largest, largest, dtype)
    if dtype == "complex64":
        return v.normal(shape, dtype)
    return v.nonzero(shape, 0.7, 1.4, dtype) if "prod" in op.lower() else v.uniform(shape, -0.5, 2, dtype)


def reductions(r, v):
    def layouts():
        """(shape, axes) pairs: all axes, the inner one, the outer one, scattered ones, none, and none of a scalar."""
        yield v.shape(3), v.axes(3, 3)
        yield [2, v.pick(SIMD_SIZES)], -1
        yield [v.int(2, 4), 17], [0]
        yield v.shape(5, 2, 2)[:4] + [3], v.axes(5, v.int(2, 3))
        yield v.pick([[], v.shape(2)]), []

    def reduce(op, x, axes, **options):
        r.case(op, input=x, axis=array(axes, v.pick(["int32", "int32", "int64"])), keep_dims=v.flag(), **options)

    for op in ["Sum", "Mean", "Prod", "Max", "Min", "EuclideanNorm"]:
        for shape, axes in layouts():
            reduce(op, operand(v, op, shape), axes)
        others = {"Max": ["int32", "int64", "uint8"], "Min": ["int32", "int64", "int8"], "EuclideanNorm": ["complex64"]}
        for dtype in ["float64", v.pick(HALVES), *others.get(op, ["int32", "int64", "complex64"])]:
            reduce(op, operand(v, op, v.shape(2, 3, 4), dtype), [v.axis(2)])
        reduce(op, v.normal([v.int(1, 3), 0]), [1], gradient=False)  # the identity of the reduction
        reduce(op, array([[1, NAN, 2], [INF, 0, 3], [-INF, INF, 1], [-INF, 1, 2], [NAN, INF, 1]]), [1], gradient=False)
        r.error(op, input=v.normal(v.shape(2)), axis=v.pick([2, -3]))
    for op in ["Sum", "Mean", "Max"]:
        reduce(op, v.uniform([v.int(1025, 1040)]), [0], gradient=False)
    reduce("Sum", v.normal([0, 3]), [1])
    reduce(
        "Prod", v.nonzero([3, 4]) * array([[1, 0, 1, 1], [0, 1, 0, 1], [1, 1, 1, 1]]), [1]
    )  # differentiable at zeros too
    reduce("Mean", v.ints([3, 9], 150, 255, "uint8"), [1])  # the sum exceeds the dtype
    r.error("Sum", input=v.normal(v.shape(2)), axis=[1, -1])
    for op, probability in [("All", 0.8), ("Any", 0.2)]:
        for shape, axes in [*layouts(), ([2, 0], [1])]:
            reduce(op, v.bools(shape, probability), axes)
        r.error(op, input=v.bools(v.shape(2)), axis=2)


def arg_extrema(r, v):
    for op in ["ArgMax", "ArgMin"]:
        for dtype, shape in [
            ("float32", [67]),
            ("float32", v.shape(3)),
            ("float32", v.shape(5, 1, 3)),
            ("float64", v.shape(2)),
            (v.pick(HALVES), v.shape(2)),
            ("uint8", v.shape(2)),
        ]:
            r.case(
                op,
                input=v.distinct(shape, dtype),
                dimension=v.axis(len(shape)),
                output_type=v.pick([tf.int32, tf.int64]),
            )
        r.case(op, input=array(v.ints([4, 17], 0, 2)), dimension=v.axis(2))  # the first of equal values wins
        r.case(op, input=2**60 + v.distinct([3, 4], "int64"), dimension=array(v.axis(2), "int64"))
        r.case(op, input=array([[1, INF, -INF], [-INF, 1, INF]]), dimension=1)
        r.case(op, input=v.normal([0, 3]), dimension=1)
        r.error(op, input=v.normal([3, 0]), dimension=1)
        r.error(op, input=v.normal(v.shape(2)), dimension=2)


def scans(r, v):
    for op in ["Cumsum", "Cumprod", "CumulativeLogsumexp"]:
        for shape, (reverse, exclusive) in zip(
            [[33], v.shape(2), v.shape(3), v.shape(5, 2, 2)], product([False, True], repeat=2)
        ):
            gradient = not (exclusive and op == "CumulativeLogsumexp")  # its first output is -inf
            r.case(
                op,
                x=operand(v, op, shape),
                axis=v.axis(len(shape)),
                exclusive=exclusive,
                reverse=reverse,
                gradient=gradient,
            )
        for dtype in ["float64", "float16"] + ["int32", "int64", "complex64"] * (op != "CumulativeLogsumexp"):
            r.case(op, x=operand(v, op, v.shape(2, 3, 4), dtype), axis=array(v.axis(2), "int64"), reverse=v.flag())
        r.case(op, x=v.normal(v.empty_shape(2)), axis=v.axis(2))
        r.error(op, x=v.normal(v.shape(2)), axis=2)
    for op in ["Cumsum", "Cumprod"]:
        r.case(
            op, x=array([[2, 0, 3, 4], [1, INF, -INF, 1], [1, NAN, 0, 2]]), axis=1, exclusive=v.flag(), gradient=False
        )
    r.case("CumulativeLogsumexp", x=v.uniform([9], 995, 1000), axis=0, gradient=False)
    r.case("CumulativeLogsumexp", x=array([-INF, -INF, *v.normal([3]), -INF]), axis=0, gradient=False)


def segments(r, v):
    for kind in ["Sum", "Mean", "Prod", "Max", "Min"]:
        op = f"Segment{kind}"
        for dtype, shape in [
            ("float32", [17]),
            ("float32", [7, *v.shape(2)]),
            ("float64", [6, 2]),
            ("float16", [5, 3]),
            ("int32", [6, 2]),
        ]:
            ids = np.sort(v.rng.choice([0, 1, 3, 4], shape[0]))  # segment 2 is always empty
            r.case(op, data=operand(v, op, shape, dtype), segment_ids=array(ids, v.pick(["int32", "int64"])))
        r.case(op, data=v.normal([0, 3]), segment_ids=array([], "int32"), gradient=False)
        r.error(op, data=v.normal([4, 2]), segment_ids=[0, 2, 1, 2])
        r.error(op, data=v.normal([4, 2]), segment_ids=[0, 1, 1])
    for kind in ["Sum", "Prod", "Max", "Min"]:
        op = f"UnsortedSegment{kind}"
        slack = int(
            kind in ("Sum", "Prod")
        )  # an empty segment's extremum is the dtype's limit, which would swamp a tolerance
        for dtype, ids, inner in [
            ("float32", [17], []),
            ("float32", [6], [17]),
            ("float32", v.shape(2), [2]),
            ("float32", [], [3]),
            ("float32", [0], [2]),
            ("float64", [6], [2]),
            ("float16", [5], [3]),
            ("int32", [6], [2]),
            ("int64", [4], [2]),
        ]:
            count = v.int(3, 5)
            segment_ids = v.ints(ids, -1, count - 1, v.pick(["int32", "int64"]))  # rows with a negative id are dropped
            r.case(
                op, data=operand(v, op, ids + inner, dtype), segment_ids=segment_ids, num_segments=count, slack=slack
            )
        r.error(op, data=v.normal([3, 2]), segment_ids=[0, 3, 1], num_segments=3)


def counting(r, v):
    for dtype, shape, weighted in [
        ("int32", [33], False),
        ("float32", [17], True),
        ("int64", v.shape(2), False),
        ("float64", [9], True),
        ("int32", [0], False),
    ]:
        weights = operand(v, "Sum", shape if weighted else [0], dtype)
        r.case("Bincount", arr=v.ints(shape, 0, 7), size=v.int(4, 10), weights=weights, gradient=False)
    r.error("Bincount", arr=[1, -1, 2], size=4, weights=array([]))
    for dtype, shape, mode in [
        ("int32", [33], "count"),
        ("float32", [17], "weigh"),
        ("int64", [3, 9], "count"),
        ("float64", [3, 9], "weigh"),
        ("float32", [9], "binary"),
        ("int32", [3, 5], "binary"),
        ("int32", [0], "count"),
    ]:
        index = v.pick(["int32", "int64"])
        r.case(
            "DenseBincount",
            input=v.ints(shape, 0, 7, index),
            size=array(v.int(4, 10), index),
            binary_output=mode == "binary",
            weights=operand(v, "Sum", shape if mode == "weigh" else [0], dtype),
            gradient=False,
        )
    r.error("DenseBincount", input=[1, -1, 2], size=4, weights=array([]))
    for dtype, shape in [
        ("float32", [67]),
        ("float32", v.shape(3)),
        ("float32", [0]),
        ("float64", [33]),
        ("int32", [33]),
    ]:
        r.case(
            "HistogramFixedWidth",
            values=array(v.ints(shape, -24, 24) / 2, dtype),
            value_range=array([-8, 8], dtype),
            nbins=v.pick([2, 4, 8]),
            dtype=v.pick([tf.int32, tf.int64]),
        )
    r.error("HistogramFixedWidth", values=v.normal([4]), value_range=[1.0, 0.0], nbins=3)


def ranking(r, v):
    for dtype, shape in [
        ("float32", [67]),
        ("float32", [3, 17]),
        ("float32", v.shape(4, 1, 3)),
        ("float64", v.shape(2)),
        (v.pick(HALVES), [2, 9]),
        ("uint8", [2, 9]),
    ]:
        r.case("TopKV2", input=v.distinct(shape, dtype), k=v.int(1, shape[-1]), slack=0)
        r.case("NthElement", input=v.distinct(shape, dtype), n=v.int(0, shape[-1] - 1), reverse=v.flag(), slack=0)
    for k in [1, v.int(2, 16), 17]:  # equal values come in index order
        r.case("TopKV2", input=array(v.ints([2, 17], 0, 3)), k=k, slack=0, gradient=False)
    r.case("TopKV2", input=2**60 + v.distinct([2, 5], "int64"), k=3, index_type=tf.int64)
    r.case("TopKV2", input=v.normal([2, 3]), k=0, gradient=False)
    r.case("TopKV2", input=v.rng.permutation(array([INF, -INF, 0, 1, -1])), k=5, slack=0, gradient=False)
    r.case("NthElement", input=v.ints([3, 9], 0, 3), n=v.int(0, 8))
    r.error("TopKV2", input=v.normal([2, 3]), k=4)
    r.error("NthElement", input=v.normal([2, 3]), n=3)


def searching(r, v):
    for op in ["LowerBound", "UpperBound"]:
        for dtype, rows, length, count in [
            ("float32", 1, 33, 17),
            ("float32", 3, 9, 5),
            ("float32", 2, 0, 3),
            ("float32", 2, 4, 0),
            ("float64", 2, 1, 5),
            ("int32", 2, 9, 5),
            ("int64", 2, 9, 5),
        ]:
            base = 2**60 * (dtype == "int64")
            table, values = (
                array(base + v.ints([rows, size], -high, high, "int64"), dtype)
                for size, high in [(length, 4), (count, 6)]
            )
            r.case(op, sorted_inputs=np.sort(table), values=values, out_type=v.pick([tf.int32, tf.int64]))
        r.error(op, sorted_inputs=np.sort(v.normal([2, 4])), values=v.normal([3, 4]))
    for dtype, shape, count in [
        ("float32", [33], 5),
        ("float32", [], 3),
        ("float32", [4], 0),
        ("float32", [0, 2], 2),
        ("float64", v.shape(3), 9),
        ("int32", [17], 4),
        ("int64", [9], 1),
    ]:
        r.case(
            "Bucketize",
            input=array(v.ints(shape, -10, 10) / 2, dtype),
            boundaries=np.sort(v.ints([count], -8, 8) / 2).tolist(),
        )
    r.case("Bucketize", input=array([-INF, INF, -0.0]), boundaries=[-1.0, 0.0, 1.0])
    r.error("Bucketize", input=v.normal([3]), boundaries=[1.0, 0.0])


def record(r):
    for group in (reductions, arg_extrema, scans, segments, counting, ranking, searching):
        group(r, Values(r.rng))

"""Ops on ragged tensors, given as flat values and row partitions."""

import numpy as np
import tensorflow as tf

from ._values import Values, array

# (ragged rank, shape of one value, dtype of the values, dtype of the splits)
LAYOUTS = [
    (1, [], "float32", "int64"),
    (1, [2], "float32", "int64"),
    (2, [], "float32", "int64"),
    (2, [3], "float64", "int32"),
    (1, [], "string", "int64"),
    (3, [], "int64", "int64"),
]


def ragged(v, rank, inner, dtype, splits_dtype):
    """(nested row splits, flat values). Every level has an empty row and a row of three."""
    nested, count = [], v.int(3, 5)
    for _ in range(rank):
        lengths = v.rng.permutation([0, 3, *v.shape(count - 2, 0, 3)])
        nested.append(array([0, *np.cumsum(lengths)], splits_dtype))
        count = int(lengths.sum())
    return nested, v.any([count, *inner], dtype)


def record_conversions(r, v):
    for layout in LAYOUTS:
        rank, inner, dtype, splits_dtype = layout
        nested, values = ragged(v, *layout)
        r.case("RaggedTensorToSparse", rt_nested_splits=nested, rt_dense_values=values)

        dense = {"values": values, "default_value": v.any([], dtype)}
        by_splits = {"row_partition_tensors": nested, "row_partition_types": ["ROW_SPLITS"] * rank}
        r.case("RaggedTensorToTensor", shape=array(-1, splits_dtype), **dense, **by_splits)

        # An explicit shape both crops and pads.
        shape = array([v.pick([-1, 2, 6]), *(v.pick([2, 4]) for _ in range(rank)), *inner], splits_dtype)
        row_ids = [array(np.repeat(np.arange(len(splits) - 1), np.diff(splits)), splits_dtype) for splits in nested]
        by_row_ids = {
            "row_partition_tensors": [array(len(nested[0]) - 1, splits_dtype), *row_ids],
            "row_partition_types": ["FIRST_DIM_SIZE"] + ["VALUE_ROWIDS"] * rank,
        }
        r.case(
            "RaggedTensorToTensor",
            shape=shape,
            values=values,
            default_value=v.any(inner, dtype),
            **v.pick([by_splits, by_row_ids]),
        )
    r.error("RaggedTensorToTensor", shape=array([2, 2], "int64"), **dense, **by_splits)

    empty_rows = [array([0, 0, 0], "int64")]
    r.case("RaggedTensorToSparse", rt_nested_splits=empty_rows, rt_dense_values=array([]))
    r.error("RaggedTensorToSparse", rt_nested_splits=[array([0, 2, 5], "int64")], rt_dense_values=v.normal([4]))
    by_splits = {"row_partition_tensors": empty_rows, "row_partition_types": ["ROW_SPLITS"]}
    r.case(
        "RaggedTensorToTensor",
        shape=array([-1, 3], "int64"),
        values=array([], "int32"),
        default_value=v.int(1, 9),
        **by_splits,
    )


def record_gather(r, v):
    for layout, shape in zip(LAYOUTS + LAYOUTS[:2], [[5], [2, 3], [4], [2, 2], [6], [3], [0], [2, 1, 2]]):
        nested, values = ragged(v, *layout)
        params = {"params_nested_splits": nested, "params_dense_values": values}
        indices = v.ints(shape, 0, len(nested[0]) - 2, v.pick(["int32", "int64"]))
        r.case("RaggedGather", indices=indices, OUTPUT_RAGGED_RANK=len(nested) + len(shape) - 1, **params)
    r.error("RaggedGather", indices=[len(nested[0]) - 1], OUTPUT_RAGGED_RANK=1, **params)


def record_range(r, v):
    for starts, limits, deltas, attrs in [
        (0, v.ints([5], 0, 6), 1, {}),
        (v.ints([6], -5, 5), v.ints([6], -5, 9), v.int(2, 3), {}),
        (
            v.ints([6], -5, 9),
            v.ints([6], -5, 9),
            array(v.rng.choice([-3, -1, 1, 2], 6), "int32"),
            {"Tsplits": tf.int32},
        ),
        (v.int(0, 3), v.int(4, 9), 2, {}),
        (v.ints([3], 0, 4, "int64") + 2**60, array(2**60 + 6, "int64"), array(2, "int64"), {}),
        (array(v.ints([4], -8, 8) / 4), array(v.ints([4], 0, 16) / 4), 0.75, {}),
        (array(v.ints([4], 0, 16) / 4, "float64"), array(-1, "float64"), array(-0.5, "float64"), {}),
        (array([], "int32"), 5, 1, {}),
    ]:
        r.case("RaggedRange", starts=starts, limits=limits, deltas=deltas, **attrs)
    r.error("RaggedRange", starts=[0, 1], limits=[3, 4], deltas=[1, 0])
    r.error("RaggedRange", starts=[0, 1], limits=[3, 4, 5], deltas=1)


def record(r):
    v = Values(r.rng)
    for part in (record_conversions, record_gather, record_range):
        part(r, v)

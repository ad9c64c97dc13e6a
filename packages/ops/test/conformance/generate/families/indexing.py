"""Gathers and scatters."""

import numpy as np

from ._values import INF, Values, array

# (indexed dimensions, trailing dimensions, shape of the list of coordinates)
LAYOUTS = [(1, 0, [9]), (2, 0, [2, 3]), (1, 2, [4]), (2, 1, [1]), (4, 1, [5]), (2, 1, [0])]


def coordinates(v, dims, shape, unique=False):
    """A `shape` of coordinates into `dims`: all different, or else with at least one repeat."""
    flat = v.rng.choice(np.prod(dims), int(np.prod(shape)), replace=not unique)
    if not unique:
        flat[-1:] = flat[:1]
    return array(np.stack(np.unravel_index(flat, dims), -1).reshape([*shape, len(dims)]), v.pick(["int32", "int64"]))


def layouts(v, dtypes):
    """Every layout in float32, and a random one for each of `dtypes`."""
    for dtype, (depth, trailing, shape) in [
        *(("float32", layout) for layout in LAYOUTS),
        *((d, v.pick(LAYOUTS[:3])) for d in dtypes),
    ]:
        dims = v.shape(depth, *{1: (9, 11) if not trailing else (4, 5), 2: (3, 4), 4: (2, 2)}[depth])
        yield dtype, dims, v.shape(trailing, 2, 3), shape


def gathers(r, v):
    def gather(params, axis, shape, batch_dims=0, **options):
        indices = v.ints([*params.shape[:batch_dims], *shape], 0, params.shape[axis] - 1, v.pick(["int32", "int64"]))
        r.case("GatherV2", params=params, indices=indices, axis=axis, batch_dims=batch_dims, **options)

    gather(v.normal([5, 17]), 0, [2, 3])  # an embedding lookup
    gather(v.normal([33]), -1, [17])
    gather(v.normal(v.shape(5, 2, 2)), v.axis(5), [3])
    gather(v.normal(v.shape(3)), v.axis(3), [])
    gather(v.normal(v.shape(2)), v.axis(2), [0])
    gather(v.normal([3, 0]), 0, [2])
    for dtype in [
        "float64",
        v.pick(["float16", "bfloat16"]),
        "int64",
        v.pick(["uint8", "bool", "complex64"]),
        "string",
    ]:
        gather(v.any(v.shape(3, 2, 3), dtype), v.axis(3), v.shape(v.int(1, 2), 2, 3))
    for rank, batch_dims, axis, shape in [
        (2, 1, 1, []),
        (2, 1, -1, [5]),
        (3, 1, 1, [2, 2]),
        (4, 1, 2, [3]),
        (4, 2, 2, [2]),
        (4, 2, 3, []),
    ]:
        gather(v.normal(v.shape(rank, 2, 3)), axis, shape, batch_dims)
    r.case("GatherV2", params=v.normal([2, 4]), indices=v.ints([2, 3], 0, 3), axis=1, batch_dims=-1)
    r.error("GatherV2", params=v.normal([3, 2]), indices=[0, 3], axis=0)
    r.error("GatherV2", params=v.normal([3, 2]), indices=[-1], axis=0)
    r.error("GatherV2", params=v.normal([3, 2]), indices=[[0], [1]], axis=1, batch_dims=1)
    for dtype, rank in [("float32", 1), ("float32", 3), ("int32", 2), ("string", 1)]:
        params = v.any(v.shape(rank), dtype)
        r.case("Gather", params=params, indices=v.ints(v.shape(v.int(0, 2), 2, 3), 0, len(params) - 1))
    r.error("Gather", params=v.normal([3]), indices=[3])
    for dtype, dims, trailing, shape in layouts(v, ["float16", "int64", "string"]):
        r.case("GatherNd", params=v.any(dims + trailing, dtype), indices=coordinates(v, dims, shape))
    r.case("GatherNd", params=v.normal([3, 4, 2]), indices=coordinates(v, [3, 4], []), gradient=False)
    r.case(
        "GatherNd", params=v.normal(v.shape(2)), indices=v.ints([2, 0], 0, 0), gradient=False
    )  # no coordinates: whole copies
    r.error("GatherNd", params=v.normal([2, 3]), indices=[[1, 3]])
    r.error("GatherNd", params=v.normal([2, 3]), indices=[[0, 0, 0]])


def scatters(r, v):
    def values(shape, dtype):  # sums of a few of these stay in range
        largest = {"int32": 2**26, "int64": 2**58}.get(dtype)
        return v.ints(shape, -largest, largest, dtype) if largest else v.any(shape, dtype)

    for dtype, dims, trailing, shape in layouts(v, ["float64", "float16", "int64", "complex64"]):
        r.case(
            "ScatterNd",
            indices=(indices := coordinates(v, dims, shape)),
            updates=values(shape + trailing, dtype),
            shape=array(dims + trailing, indices.dtype.name),
        )
    r.error("ScatterNd", indices=[[4]], updates=v.normal([1]), shape=[4])
    r.error("ScatterNd", indices=[[0], [1]], updates=v.normal([2, 2]), shape=[4, 3])
    others = {
        "Update": ["int64", "bool", "string", "bfloat16"],
        "Add": ["float64", "float16", "int64", "complex64"],
        "Sub": ["float64", "int32"],
        "Max": ["float64", "int64", "uint8"],
        "Min": ["float64", "int32", "int8"],
    }
    for kind, dtypes in others.items():
        op = f"TensorScatter{kind}"
        for dtype, dims, trailing, shape in layouts(v, dtypes):
            r.case(
                op,
                tensor=values(dims + trailing, dtype),
                indices=coordinates(v, dims, shape, unique=kind == "Update"),
                updates=values(shape + trailing, dtype),
                slack=int(kind in ("Add", "Sub")),
            )
        r.error(op, tensor=v.normal([4, 3]), indices=[[v.pick([-1, 4])]], updates=v.normal([1, 3]))
        r.error(op, tensor=v.normal([4, 3]), indices=[[0], [1]], updates=v.normal([2, 2]))
    for op in ["TensorScatterMax", "TensorScatterMin"]:
        r.case(
            op,
            tensor=array([INF, -INF, 1, 2]),
            indices=[[0], [1], [2], [3]],
            updates=array([1, 1, INF, -INF]),
            gradient=False,
        )


def record(r):
    for group in (gathers, scatters):
        group(r, Values(r.rng))

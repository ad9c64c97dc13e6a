"""Ops that create, convert and rearrange tensors. Those that only move values must be exact: `slack=0`."""

from itertools import permutations

import numpy as np
import tensorflow as tf

from ._values import INF, NAN, SIMD_SIZES, Values, array

NUMBERS = ("float64", "float16", "bfloat16", "int32", "int64", "uint8", "int8")
DTYPES = (*NUMBERS, "complex64", "bool", "string")


def kinds(v, dtypes=DTYPES):
    """Float32 twice, then three other dtypes."""
    return ["float32", "float32", *(dtypes[index] for index in v.permutation(len(dtypes))[:3])]


def tensors(v, lowest=1, dtypes=DTYPES):
    """Tensors of rank `lowest` to 5 in several dtypes, and an empty one."""
    shapes = [
        v.shape(max(lowest - 1, 0), 1, 2) + [17],
        v.shape(5, 1, 2)[:3] + v.shape(2, 2, 3),
        v.shape(3, 2, 3),
        v.shape(max(lowest, 2)),
    ]
    for dtype, shape in zip(kinds(v, dtypes), [*shapes, v.shape(lowest)]):
        yield v.any(shape, dtype)
    yield v.normal(v.empty_shape(max(lowest, 2)))


def index(v, values):
    """An index operand, in either of the dtypes that ops accept for one."""
    return array(values, v.pick(["int32", "int32", "int64"]))


def index_dtype(v):
    return v.pick([tf.int32, tf.int64])


def shapes(r, v):
    for op in ["Identity", "Snapshot", "StopGradient", "ZerosLike", "OnesLike"]:
        for x in tensors(v, 0, DTYPES[:-1]):
            r.case(op, **{"x" if "Like" in op else "input": x}, slack=0, gradient=op != "Snapshot")
    for x in tensors(v, 0):
        r.case("Shape", input=x, out_type=index_dtype(v))
        r.case("Size", input=x, out_type=index_dtype(v))
        r.case("Rank", input=x)
        r.case("ExpandDims", input=x, axis=index(v, v.axis(x.ndim + 1)), slack=0)
        r.case("EnsureShape", input=x, shape=[v.pick([size, -1]) for size in x.shape], slack=0)
        target = [*v.rng.permutation(array(x.shape, "int32")), 1]
        if x.size:
            target[v.axis(len(target))] = -1
        r.case("Reshape", tensor=x, shape=index(v, target), slack=0)
    for dtype in kinds(v)[1:]:
        r.case(
            "ShapeN", input=[v.any(v.shape(rank, 1, 3), dtype) for rank in range(v.int(1, 4))], out_type=index_dtype(v)
        )
        r.case("IdentityN", input=[v.normal(v.shape(1)), v.any(v.shape(v.int(0, 2)), dtype)], slack=0)
    r.case("Reshape", tensor=v.normal([1, 1]), shape=array([], "int32"), slack=0)
    r.case("Reshape", tensor=v.normal([0, 4]), shape=[2, -1], slack=0)
    r.error("Reshape", tensor=v.normal([3, 4]), shape=[5, -1])
    r.error("Reshape", tensor=v.normal([3, 4]), shape=[-1, -1])
    r.error("ExpandDims", input=v.normal(v.shape(2)), axis=v.pick([3, -4]))
    r.error("EnsureShape", input=v.normal([2, 3]), shape=[-1, 2])
    for dtype, chosen in zip(kinds(v), [0, 1, 2, 3, 0]):
        ones = v.axes(5, 3)
        r.case(
            "Squeeze",
            input=v.any([1 if axis in ones or axis - 5 in ones else v.int(2, 4) for axis in range(5)], dtype),
            axis=ones[:chosen],
            slack=0,
        )
    r.case("Squeeze", input=v.normal([1, 1]), slack=0)
    r.case("Squeeze", input=v.normal([1, 0, 1]), slack=0)
    r.error("Squeeze", input=v.normal([1, 3]), axis=[1])
    for dtype in ["float32", "float64", "float16", "bfloat16"]:
        r.case("CheckNumerics", tensor=v.normal(v.shape(v.int(0, 3)), dtype), message="loss", slack=0)
    for value in [NAN, -INF]:
        r.error("CheckNumerics", tensor=v.rng.permutation(array([1, 2, value])), message="loss")


def masks(items):
    """The StridedSlice arguments of a Python index expression."""
    arguments = dict.fromkeys(["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"], 0)
    rows = []
    for bit, item in enumerate(items):
        if isinstance(item, slice):
            flags = ["begin_mask"] * (item.start is None) + ["end_mask"] * (item.stop is None)
            rows.append((item.start or 0, item.stop or 0, item.step or 1))
        elif isinstance(item, int):
            flags = ["shrink_axis_mask"]
            rows.append((item, item + 1, 1))
        else:
            flags = ["new_axis_mask" if item is None else "ellipsis_mask"]
            rows.append((0, 0, 1))
        for flag in flags:
            arguments[flag] |= 1 << bit
    return arguments | {
        name: array([row[column] for row in rows], "int32") for column, name in enumerate(["begin", "end", "strides"])
    }


def random_index(v, shape):
    """An index expression of integers and slices, at times with an ellipsis or a new axis."""

    def item(size):
        step = v.pick([1, 1, 2, -1, -2])
        low, high = v.pick([None, 0, 1, -size, -size - 3]), v.pick([None, size, size + 3, size - 1, -1])
        return v.axis(size) if v.int(0, 3) == 0 else slice(*(low, high)[:: np.sign(step)], step)

    items = [item(size) for size in shape]
    if v.flag():
        start = v.int(0, len(shape))
        items[start : start + v.int(0, len(shape) - 1)] = [...]
    if v.flag():
        items.insert(v.int(0, len(items)), None)
    return items


def slicing(r, v):
    s = np.s_
    expressions = [
        s[1:3,],
        s[-1,],
        s[::-1, 1::2],
        s[..., v.axis(3)],
        s[None, ..., None],
        s[1, -2, 0],
        s[:, None, 1:-1, ::-2],
        s[2:1, :],
        s[-9:9, 9:-9:-1],
        s[0, ..., 1, 2, None],
        s[..., None, -2:0:-1],
        s[:, :, :],
    ]
    for items in expressions:
        r.case("StridedSlice", input=v.normal(v.shape(3, 3, 4)), **masks(items), slack=0)
    for dtype, rank in zip(kinds(v) * 2, [1, 2, 3, 3, 2, 4, 4, 2, 3, 1]):
        shape = v.shape(rank, 3, 5 if rank < 3 else 3)
        r.case("StridedSlice", input=v.any(shape, dtype), **masks(random_index(v, shape)), slack=0)
    r.case("StridedSlice", input=v.normal([2, 3, 2, 2, 3]), **masks(s[:, 1:, ..., ::-1, ::2]), slack=0)
    r.case("StridedSlice", input=v.normal([]), **masks(s[None, ...]), slack=0)
    r.case("StridedSlice", input=v.normal([0, 3]), **masks(s[::-1, 1]), slack=0)
    begin, end, strides = array([[v.int(60, 70)], [v.int(0, 9)], [-v.int(2, 5)]], "int64")
    r.case("StridedSlice", input=v.normal([67]), begin=begin, end=end, strides=strides, slack=0)
    for items in [s[3,], s[0, 0, 0], s[..., 0, ...]]:
        r.error("StridedSlice", input=v.normal([3, 2]), **masks(items))
    r.error("StridedSlice", input=v.normal([3]), begin=[0], end=[3], strides=[0])
    for dtype in kinds(v, NUMBERS):
        shape = v.shape(v.int(2, 3), 3, 4)
        items = random_index(v, shape)
        sliced = np.empty(shape)[tuple(items)].shape
        r.case("StridedSliceGrad", shape=shape, dy=v.any(sliced, dtype), **masks(items), slack=0)
        r.case(
            "TensorStridedSliceUpdate", input=v.any(shape, dtype), value=v.any(sliced, dtype), **masks(items), slack=0
        )
    r.error("StridedSliceGrad", shape=[4, 3], dy=v.normal([2, 2]), **masks(s[1:3, :]))
    for x in tensors(v):
        begin = [v.int(0, size // 2) for size in x.shape]
        size = [v.pick([-1, v.int(min(1, size), size - start)]) for start, size in zip(begin, x.shape)]
        dtype = index_dtype(v).name
        r.case("Slice", input=x, begin=array(begin, dtype), size=array(size, dtype), slack=0)
    r.case("Slice", input=v.normal([3, 2]), begin=[3, 0], size=[0, 2], slack=0)
    r.error("Slice", input=v.normal([3, 2]), begin=[2, 0], size=[2, 2])


def joining(r, v):
    for x in tensors(v):
        axis, count = v.axis(x.ndim), v.int(2, 3)
        cuts = np.sort(v.ints([count - 1], 0, x.shape[axis]))
        parts = np.split(x, cuts, axis)
        sizes = [part.shape[axis] for part in parts]
        r.case("ConcatV2", values=parts, axis=index(v, axis), slack=0)
        r.case("ConcatOffset", concat_dim=axis, shape=[array(part.shape, "int32") for part in parts])
        if v.flag():
            sizes[v.axis(count)] = -1
        r.case("SplitV", value=x, size_splits=index(v, sizes), axis=axis, num_split=count, slack=0)
    for dtype, rank in zip(kinds(v), [1, 4, 2, 0, 2]):
        shape, axis, count = v.shape(rank, 1 + (rank < 4), 3 - (rank == 4)), v.axis(rank + 1), v.int(1, 4)
        parts = [v.any(shape, dtype) for _ in range(count)]
        r.case("Pack", values=parts, axis=axis, slack=0)
        r.case("Unpack", value=np.stack(parts, axis), num=count, axis=axis, slack=0)
        if rank:
            axis = v.axis(rank)
            r.case("Split", value=np.concatenate(parts, axis), axis=axis, num_split=count, slack=0)
    r.case("ConcatV2", values=[v.normal([2, size]) for size in (17, 0, 1, 5)], axis=-1, slack=0)
    r.case("Pack", values=[v.normal([0, 2])] * 3, axis=1, slack=0)
    r.case("Unpack", value=v.normal([0, 2]), num=2, axis=1, slack=0)
    r.case("Split", value=v.normal([0, 4]), axis=1, num_split=2, slack=0)
    r.error("ConcatV2", values=[v.normal([2, 3]), v.normal([2, 4])], axis=0)
    r.error("Pack", values=[v.normal([2]), v.normal([3])])
    r.error("Unpack", value=v.normal([2, 3]), num=2, axis=1)
    r.error("Split", value=v.normal([2, 5]), axis=1, num_split=2)
    r.error("SplitV", value=v.normal([5]), size_splits=[2, 2], axis=0, num_split=2)


def padding(r, v):
    def paddings(shape, most):
        """Padding on at most two axes, which keeps results small."""
        chosen = v.permutation(len(shape))[:2]
        rows = [[v.int(0, min(3, most(size))) * (axis in chosen) for _ in range(2)] for axis, size in enumerate(shape)]
        return index(v, np.reshape(rows, [-1, 2]))

    for x in tensors(v, 0, DTYPES[:-1]):
        r.case("Pad", input=x, paddings=paddings(x.shape, lambda size: 2), slack=0)
    for x in tensors(v, 0):
        value = v.any([], tf.as_dtype(x.dtype).name)
        r.case("PadV2", input=x, paddings=paddings(x.shape, lambda size: 2), constant_values=value, slack=0)
    for mode, excluded in [("REFLECT", 1), ("SYMMETRIC", 0)]:
        for dtype, rank in zip(kinds(v)[:4], [1, 3, 2, 2]):
            shape = v.shape(rank, 2, 3 + (rank < 3))
            r.case(
                "MirrorPad",
                input=v.any(shape, dtype),
                paddings=paddings(shape, lambda size: size - excluded),
                mode=mode,
            )
        for dtype, rank in [("float32", 2), ("float64", v.int(1, 3))]:
            shape = v.shape(rank, 2, 3)
            widths = paddings(shape, lambda size: size - excluded)
            r.case("MirrorPadGrad", input=v.normal(shape + widths.sum(1), dtype), paddings=widths, mode=mode)
        r.case("MirrorPad", input=v.normal([3]), paddings=[[3 - excluded] * 2], mode=mode)
        r.error("MirrorPad", input=v.normal([3]), paddings=[[0, 4 - excluded]], mode=mode)
    r.error("Pad", input=v.normal([2, 3]), paddings=[[1, 1]])
    r.error("PadV2", input=v.normal([3]), paddings=[[-1, 1]], constant_values=1.0)


def reordering(r, v):
    for x in tensors(v, 0):
        r.case("Transpose", x=x, perm=index(v, v.permutation(x.ndim)), slack=0)
        r.case("ReverseV2", tensor=x, axis=index(v, v.axes(x.ndim, v.int(min(1, x.ndim), x.ndim))), slack=0)
    r.case("Transpose", x=v.normal([v.int(5, 9), 17]), perm=[1, 0], slack=0, gradient=False)
    r.case("Transpose", x=v.normal([2, 3, 2, 4]), perm=v.pick([[0, 3, 1, 2], [0, 2, 3, 1]]), slack=0)
    r.case("Transpose", x=v.normal([2, 3, 4]), perm=[0, -1, -2], slack=0, gradient=False)
    for dtype, rank in [("complex64", 2), ("complex64", 3), ("complex128", 1), ("float32", 3)]:
        r.case("ConjugateTranspose", x=v.normal(v.shape(rank, 2, 3), dtype), perm=v.permutation(rank), slack=0)
    for x in tensors(v):
        count = v.int(1, 3)  # an axis may repeat, and its shifts add up
        r.case(
            "Roll",
            input=x,
            shift=index(v, v.ints([count], -20, 20)),
            axis=index(v, v.ints([count], -x.ndim, x.ndim - 1)),
            slack=0,
        )
    r.case("Roll", input=v.normal([9]), shift=v.int(-9, 9), axis=0, slack=0)
    for x in tensors(v, 2):
        batch, sequence = v.permutation(x.ndim)[:2]
        lengths = index(v, v.ints([x.shape[batch]], 0, x.shape[sequence]))
        r.case("ReverseSequence", input=x, seq_lengths=lengths, seq_dim=sequence, batch_dim=batch, slack=0)
    for count in [0, 1, 5, 17]:
        r.case("InvertPermutation", x=index(v, v.permutation(count)))
    r.error("Transpose", x=v.normal([2, 3, 2]), perm=[1, 0])
    r.error("Transpose", x=v.normal([2, 3]), perm=[1, 1])
    r.error("ReverseV2", tensor=v.normal([2, 3]), axis=[1, -1])
    r.error("Roll", input=v.normal([2, 3]), shift=[1, 1], axis=[0])
    r.error("ReverseSequence", input=v.normal([2, 3]), seq_lengths=[1, 4], seq_dim=1)
    r.error("InvertPermutation", x=[0, 2, 2])


def repeating(r, v):
    for dtype, rank in zip(kinds(v), [2, 5, 1, 3, 0]):
        shape = v.shape(rank, 1 + (rank < 3), 3 if rank < 5 else 2)
        multiples = v.rng.permutation([3, 2, 1, 1, 1][:rank])
        r.case("Tile", input=v.any(shape, dtype), multiples=index(v, multiples), gradient=dtype == "float32")
    for dtype, rank in zip(kinds(v), [3, 5, 2, 3, 2]):
        source, other = v.broadcastable(rank)
        r.case(
            "BroadcastTo",
            input=v.any(source, dtype),
            shape=index(v, np.broadcast_shapes(source, other)),
            gradient=dtype == "float32",
        )
    r.case("Tile", input=v.normal([2, 3]), multiples=[0, 2])
    r.case("BroadcastTo", input=v.normal([], "float64"), shape=v.shape(2))
    r.case("BroadcastTo", input=v.normal([1, 3]), shape=[2, 0, 3])
    r.error("Tile", input=v.normal([2, 3]), multiples=[2])
    r.error("BroadcastTo", input=v.normal([2, 3]), shape=[2, 1])
    for op in ["BroadcastArgs", "BroadcastGradientArgs"]:
        for first, second in [
            *(v.broadcastable(rank) for rank in (2, 3, 5)),
            ([], v.shape(2)),
            ([0, 1], [3]),
            [v.shape(2)] * 2,
        ]:
            dtype = index_dtype(v).name
            r.case(op, s0=array(first, dtype), s1=array(second, dtype))
        r.error(op, s0=[2, 3], s1=[2])


def blocks(r, v):
    for dtype, block in zip(kinds(v, NUMBERS), [2, 3, 2, 2, 2]):
        batch, height, width, depth = v.shape(4, 1, 2) if block == 2 else [1, 1, 2, 2]
        r.case(
            "SpaceToDepth", input=v.any([batch, height * block, width * block, depth], dtype), block_size=block, slack=0
        )
        r.case("DepthToSpace", input=v.any([batch, height, width, depth * block**2], dtype), block_size=block, slack=0)
    for dtype, block in zip(kinds(v, NUMBERS), [[2, 2], [3], [2, 3], [1, 2], [2, 1, 2]]):
        outer, inner, batch = v.shape(len(block), 1, 2), v.shape(v.int(0, 1), 2, 2), v.int(1, 2)
        margins = array(
            [[v.int(0, size * step // 2), v.int(0, (size * step - 1) // 2)] for size, step in zip(outer, block)],
            "int32",
        )
        spatial = np.multiply(outer, block) - margins.sum(1)
        r.case(
            "SpaceToBatchND",
            input=v.any([batch, *spatial, *inner], dtype),
            block_shape=index(v, block),
            paddings=margins,
            slack=0,
        )
        r.case(
            "BatchToSpaceND",
            input=v.any([batch * np.prod(block), *outer, *inner], dtype),
            block_shape=block,
            crops=margins,
            slack=0,
        )
    r.error("SpaceToDepth", input=v.normal([1, 3, 4, 1]), block_size=2)
    r.error("DepthToSpace", input=v.normal([1, 2, 2, 3]), block_size=2)
    r.error("SpaceToBatchND", input=v.normal([1, 5, 1]), block_shape=[2], paddings=[[0, 0]])
    r.error("BatchToSpaceND", input=v.normal([3, 2, 1]), block_shape=[2], crops=[[0, 0]])


def creating(r, v):
    for dtype, shape in zip(
        [*kinds(v), "float64"], [[67], v.empty_shape(2), v.shape(5, 1, 3), v.shape(2), [], v.shape(2)]
    ):
        r.case("Fill", dims=index(v, shape), value=v.any([], dtype), gradient=dtype == "float64")
        r.case("Empty", shape=array(shape, "int32"), dtype=tf.as_dtype(dtype), init=True, gradient=False)
    r.error("Fill", dims=[2, -1], value=1.0)
    for dtype, rank in zip(kinds(v) + ["float32"], [1, 3, 2, 1, 0, 2]):
        depth = v.int(2, 5)  # an index outside [0, depth) gives a row of off_value
        r.case(
            "OneHot",
            indices=v.ints(v.shape(rank, 2, 3), -1, depth, v.pick(["int32", "int64"])),
            depth=depth,
            on_value=v.any([], dtype),
            off_value=v.any([], dtype),
            axis=v.int(-1, rank),
            slack=0,
        )
    for indices, depth in [(v.ints([5], 0, 9, "uint8"), 10), (v.ints([0], 0, 1), 3), (v.ints([2], 0, 1), 0)]:
        r.case("OneHot", indices=indices, depth=depth, on_value=1.0, off_value=0.0, slack=0)
    r.error("OneHot", indices=[0, 1], depth=-1, on_value=1.0, off_value=0.0)
    for dtype, base, unit in [("int32", 0, 1), ("int64", 2**60, 1), ("float32", 0, 0.1), ("float64", 0, 0.3)]:
        for sign in [1, -1]:  # with an odd span and an even step, the limit never falls on an element
            start, span, step = v.int(-9, 9), sign * (2 * v.int(4, 20) + 1), sign * 2 * v.int(1, 2)
            r.case(
                "Range",
                start=array(base + start * unit, dtype),
                limit=array(base + (start + span) * unit, dtype),
                delta=array(step * unit, dtype),
            )
    r.case("Range", start=0, limit=v.pick(SIMD_SIZES), delta=1)
    r.case("Range", start=3, limit=3, delta=1)
    r.error("Range", start=0, limit=5, delta=0)
    r.error("Range", start=5, limit=0, delta=1)
    for dtype, count in [("float32", 1), ("float32", 2), ("float32", 33), ("float64", v.int(3, 17))]:
        r.case("LinSpace", start=v.normal([], dtype), stop=v.normal([], dtype, scale=5), num=index(v, count))
    r.error("LinSpace", start=0.0, stop=1.0, num=0)


def casting(r, v):
    def castable(source, target):
        """Values whose conversion is defined: floats stay within an integer target's range, and integers wrap."""
        if "int" in target and "int" not in source and source != "bool":
            return array(v.uniform([7], 0 if target.startswith("u") else -120, 120), source)
        values = v.ints([7], 0, 127, source) if "int" in source and "float16" in target else v.any([7], source)
        return np.append(values, array(0, source))

    common = ["float32", *NUMBERS, "complex64", "bool"]
    pairs = [pair for pair in permutations(common, 2) if pair != ("complex64", "bool")]
    for rare in ["int16", "uint16", "uint32", "uint64", "complex128"]:
        pairs += [pair for other in ("float32", "int64") for pair in permutations([rare, other])]
    for source, target in pairs:
        twice = source == "float64" and "float16" in target  # may be rounded through float32 first
        r.case(
            "Cast",
            x=castable(source, target),
            DstT=tf.as_dtype(target),
            slack=int(twice),
            gradient="float32" in (source, target),
        )
    edges = [
        ([NAN, INF, -INF, -0.0, 0.25], "float32", ["bool", "float16", "bfloat16", "float64"]),
        ([65504, 65519, 65520, -1e9, 6e-8, 2.9e-8, 3.1e-8, 1e-5], "float32", ["float16"]),  # overflow and subnormals
        (1 + np.arange(9) / 2**11, "float32", ["float16"]),  # ties go to even
        (1 + np.arange(9) / 2**8, "float32", ["bfloat16"]),
        ([1e39, -1e39, 1e-60, 1 + 2**-24, 1 + 3 * 2**-24], "float64", ["float32"]),
        ([-0.9, 0.9, -2147483648.5, 2147483647.5], "float64", ["int32"]),
        (v.nonzero([5], 2**54, 2**62), "float32", ["int64"]),
        ([2**32, 2**63 - 1, -(2**63), 0], "int64", ["bool", "int32"]),
        (np.zeros([0, 2]), "float32", ["int32"]),
        (v.normal([], scale=9), "float32", ["int32"]),
    ]
    for values, source, targets in edges:
        for target in targets:
            r.case("Cast", x=array(values, source), DstT=tf.as_dtype(target), slack=0, gradient=False)
    r.case("Cast", x=v.normal([17]), DstT=tf.bfloat16, Truncate=True, slack=0, gradient=False)
    for source, target in [
        ("float32", "int32"),
        ("float32", "uint8"),
        ("float64", "uint32"),
        ("float16", "uint16"),
        ("bfloat16", "int16"),
        ("int64", "int8"),
        ("complex64", "float32"),
    ]:
        x = v.any(v.shape(v.int(0, 2), 2, 3), source)
        r.case("Bitcast", input=x, type=tf.as_dtype(target), slack=0, gradient=False)
        if source in ("float32", "int64"):
            r.case("Bitcast", input=tf.bitcast(x, target).numpy(), type=tf.as_dtype(source), slack=0, gradient=False)
    r.case("Bitcast", input=array([-0.0, INF, -INF]), type=tf.uint32)
    r.error("Bitcast", input=v.any([2, 3], "uint8"), type=tf.int32)


def selecting(r, v):
    for position, x in enumerate(tensors(v)):
        condition = v.bools([x.shape, x.shape[:1], []][position % 3])  # elementwise, by row, or all at once
        r.case("Select", condition=condition, x=x, y=v.any(x.shape, tf.as_dtype(x.dtype).name), slack=0)
    for dtype, rank in zip(kinds(v), [3, 5, 2, 3, 2]):
        first, second = v.broadcastable(rank)
        layout = [[first, second, np.broadcast_shapes(first, second)[-1:]][position] for position in v.permutation(3)]
        r.case(
            "SelectV2",
            condition=v.bools(layout[0]),
            t=v.any(layout[1], dtype),
            e=v.any(layout[2], dtype),
            gradient=dtype == "float32",
        )
    r.case("SelectV2", condition=v.bools([67]), t=v.normal([67]), e=v.normal([67]), slack=0)
    r.case("SelectV2", condition=v.bools([3, 4]), t=v.normal([3, 4], "float64"), e=v.normal([], "float64"))
    r.case("SelectV2", condition=v.bools([]), t=v.normal([2, 1]), e=v.normal([3]), gradient=False)
    r.case("SelectV2", condition=v.bools([0, 1]), t=v.normal([3]), e=v.normal([]))
    r.case(
        "SelectV2",
        condition=[True, False, True, False],
        t=array([1, NAN, INF, INF]),
        e=array([NAN, 2, 3, -INF]),
        gradient=False,
    )
    r.error("Select", condition=v.bools([3]), x=v.normal([2, 3]), y=v.normal([2, 3]))
    r.error("SelectV2", condition=v.bools([2]), t=v.normal([2, 3]), e=v.normal([2, 3]))
    for dtype, shape in [
        ("bool", [67]),
        ("bool", v.shape(5, 1, 3)),
        ("bool", [0, 2]),
        ("float32", v.shape(2)),
        ("int64", v.shape(3)),
    ]:
        r.case("Where", condition=array(v.ints(shape, -1, 1), dtype))
    r.case("Where", condition=np.zeros([2, 3], bool))
    r.case("Where", condition=array([NAN, -0.0, INF, 0]))
    r.case("Where", condition=array([0, 1j, 1], "complex64"))
    for dtype, ids, inner in zip(
        [*kinds(v), "float32"], [[17], [2, 3], [5], [], [6], [0]], [[], [3], [2, 2], [3], [], [2]]
    ):
        count = v.int(2, 4)
        r.case(
            "DynamicPartition",
            data=v.any(ids + inner, dtype),
            partitions=v.ints(ids, 0, count - 1),
            num_partitions=count,
            slack=0,
        )
    r.error("DynamicPartition", data=v.normal([3]), partitions=[0, 2, 1], num_partitions=2)
    for dtype, inner in zip(kinds(v), [[], [2, 2], [3], [], [2]]):
        order = array(v.permutation(8), "int32")
        indices = [order[:4].reshape(2, 2), order[4], order[5:], order[:0]]
        r.case("DynamicStitch", indices=indices, data=[v.any([*ids.shape, *inner], dtype) for ids in indices], slack=0)
    indices = [array(v.permutation(5), "int32"), v.ints([4], 0, 4)]  # later rows overwrite earlier ones
    r.case("DynamicStitch", indices=indices, data=[v.normal([5, 2]), v.normal([4, 2])], slack=0, gradient=False)
    r.error("DynamicStitch", indices=[[0, 1], [2]], data=[v.normal([2, 3]), v.normal([1, 2])])


def sets(r, v):
    def repeats(pool, shape):
        return pool[v.ints(shape, 0, len(pool) - 1)]

    pools = [
        v.normal([6]),
        v.any([6], "int32"),
        2**60 + v.distinct([6], "int64"),
        v.strings([6]),
        v.any([6], v.pick(NUMBERS)),
    ]
    options = {"slack": 0, "gradient": False}
    for pool, count in zip([*pools, v.normal([1])], [33, 17, 9, 9, 9, 0]):
        for op in ["Unique", "UniqueWithCounts"]:
            r.case(op, x=repeats(pool, [count]), out_idx=index_dtype(v), **options)
        r.case("ListDiff", x=repeats(pool, [count]), y=repeats(pool, [v.int(0, 4)]), out_idx=index_dtype(v), **options)
    for op in ["UniqueV2", "UniqueWithCountsV2"]:
        r.case(op, x=repeats(pools[0], [9]), axis=array([], "int32"), **options)
        for dtype, rank in [("float32", 2), ("int32", 3), ("int64", 2)]:
            axis = v.axis(rank)
            x = np.moveaxis(repeats(v.any([3, *v.shape(rank - 1, 2, 2)], dtype), [6]), 0, axis)
            r.case(op, x=x, axis=index(v, [axis]), out_idx=index_dtype(v), **options)
    r.case("Unique", x=array([0.0, NAN, -0.0, NAN, INF, INF]), **options)
    for op in ["Unique", "UniqueWithCounts"]:
        r.error(op, x=v.ints([2, 3], 0, 3))
    r.error("ListDiff", x=v.ints([2, 3], 0, 3), y=[1])
    for shape in [[], [1], [9], [17]]:
        dims, dtype = v.shape(v.int(1, 4), 2, 6), index_dtype(v).name
        r.case("UnravelIndex", indices=v.ints(shape, 0, np.prod(dims) - 1, dtype), dims=array(dims, dtype))
    r.error("UnravelIndex", indices=[6], dims=[2, 3])


def diagonals(r, v):
    for dtype, shape in [
        ("float32", [5]),
        ("float32", [2, 3]),
        ("float64", v.shape(1)),
        ("int64", v.shape(1)),
        ("complex64", [2]),
    ]:
        r.case("Diag", diagonal=v.any(shape, dtype), slack=0)
        r.case("DiagPart", input=v.any(shape * 2, dtype), slack=0)
    r.error("DiagPart", input=v.normal([2, 3]))
    for dtype, rank in zip(kinds(v, DTYPES[:-1]), [2, 4, 3, 2, 2]):
        shape = v.shape(rank - 2, 1, 2) + v.shape(2)
        diagonal = v.any([*shape[:-2], min(shape[-2:])], dtype)
        r.case("MatrixDiag", diagonal=diagonal, slack=0)
        r.case("MatrixDiagPart", input=v.any(shape, dtype), slack=0)
        r.case("MatrixSetDiag", input=v.any(shape, dtype), diagonal=diagonal, slack=0)
    bands = [(0, 0), (1, 1), (-2, -2), (-1, 1), (-2, 0), (1, 2), (-2, 2), (-1, 2)]
    alignments = ["RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT"] * 2
    for (low, high), align, dtype in zip(
        bands, alignments[:: v.pick([1, -1])], kinds(v, DTYPES[:-1]) + ["float32"] * 3
    ):
        batch, (rows, columns) = v.shape(v.int(0, 1), 2, 2), v.shape(2, 3, 5)
        longest = min(rows + min(high, 0), columns - max(low, 0))
        packed = v.any(batch + [high - low + 1] * (low < high) + [longest], dtype)
        matrix, padding = v.any([*batch, rows, columns], dtype), v.any([], dtype)
        options = {"k": [low, high] if low < high else low, "align": align, "slack": 0}
        r.case("MatrixDiagV3", diagonal=packed, num_rows=rows, num_cols=columns, padding_value=padding, **options)
        r.case("MatrixDiagPartV3", input=matrix, padding_value=padding, **options)
        r.case("MatrixSetDiagV3", input=matrix, diagonal=packed, **options)
    for k, shape, rows in [
        (0, [2, 3], -1),
        (v.int(-2, 2), [3], -1),
        ([-1, 1], [3, 3], -1),
        (1, [2], 4),
    ]:  # sizes left to be inferred
        r.case("MatrixDiagV3", diagonal=v.normal(shape), k=k, num_rows=rows, num_cols=-1, padding_value=0.0, slack=0)
    r.error("MatrixDiagV3", diagonal=v.normal([3]), k=0, num_rows=2, num_cols=2, padding_value=0.0)
    r.error("MatrixDiagPartV3", input=v.normal([3]), k=0, padding_value=0.0)
    r.error("MatrixSetDiagV3", input=v.normal([3, 4]), diagonal=v.normal([4]), k=0)
    for (lower, upper), dtype in zip(
        [(-1, 0), (0, -1), (0, 0), (1, 2), (-1, 1), (2, 0)], [*kinds(v, DTYPES[:-1]), "float32"]
    ):
        limits = index(v, [lower, upper])
        r.case(
            "MatrixBandPart",
            input=v.any(v.shape(v.int(0, 1), 2, 2) + v.shape(2, 3, 5), dtype),
            num_lower=limits[0],
            num_upper=limits[1],
            slack=0,
        )
    r.case("MatrixBandPart", input=v.normal([0, 3, 3]), num_lower=0, num_upper=0, slack=0)
    r.error("MatrixBandPart", input=v.normal([3]), num_lower=0, num_upper=0)


def record(r):
    for group in (
        shapes,
        slicing,
        joining,
        padding,
        reordering,
        repeating,
        blocks,
        creating,
        casting,
        selecting,
        sets,
        diagonals,
    ):
        group(r, Values(r.rng))

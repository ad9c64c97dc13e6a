"""Elementwise ops of two or more operands."""

from functools import partial

import numpy as np
from tensorflow.python.framework import op_def_registry

from ._values import INF, NAN, SIMD_SIZES, Values, array

HALVES = ("float16", "bfloat16")
INEXACT = (*HALVES, "complex64")
INTEGERS = ("int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64")
SPECIALS = [NAN, INF, -INF, 0.0, -0.0, 1.0, -1.0, -2.0, 0.5]
COMPARISONS = ["Equal", "NotEqual", "Less", "LessEqual", "Greater", "GreaterEqual"]


def operands(op, *values):
    return {argument.name: value for argument, value in zip(op_def_registry.get(op).input_arg, values, strict=True)}


def case(r, op, *values, **options):
    r.case(op, **operands(op, *values), **options)


def grid(values, dtype="float32"):
    """A column and a row that broadcast to every pairing of `values`."""
    return array(values, dtype)[:, None], array(values, dtype)


def between(v, low, high):
    return partial(v.uniform, low=low, high=high)


def broadcasts(r, v, op, left, right, dtypes=(), **options):
    """The shapes every broadcasting op must handle. `left` and `right` build an operand from a shape and a dtype."""
    size = [v.pick(SIMD_SIZES)]
    layouts = [
        ("float32", (size, size)),
        ("float32", v.broadcastable(v.int(2, 5))),
        (
            "float64",
            ([], v.shape(2))[:: v.pick([1, -1])],
        ),  # a scalar's gradient is a lone sum, which may cancel in float32
        ("float32", ([0, 1], [v.int(1, 3)])[:: v.pick([1, -1])]),
        *((dtype, ([9], [9])) for dtype in dtypes),
    ]
    for dtype, shapes in layouts:
        build = (v.normal, v.normal) if dtype == "complex64" else (left, right)
        case(r, op, *(make(shape, dtype=dtype) for make, shape in zip(build, shapes)), **options)
    mismatch(r, v, op)


def mismatch(r, v, op, dtype="float32"):
    rows, columns = v.shape(2)
    r.error(op, **operands(op, v.any([rows, columns], dtype), v.any([columns + 1], dtype)))


def arithmetic(r, v):
    def eighths(shape, dtype):  # odd eighths over whole quarters: never on a step of floor, and exact in every dtype
        return array((2 * v.ints(shape, -20, 19) + 1) / 8, dtype)

    def quarters(shape, dtype):
        return array(v.ints(shape, 1, 9) * v.rng.choice([-0.25, 0.25], shape), dtype)

    table = {
        "AddV2": (v.normal, v.normal, INEXACT),
        "Add": (v.normal, v.normal, ()),
        "Sub": (v.normal, v.normal, INEXACT),
        "Mul": (v.normal, v.normal, INEXACT),
        "MulNoNan": (v.normal, v.nonzero, INEXACT),
        "SquaredDifference": (v.normal, v.normal, INEXACT),
        "RealDiv": (v.normal, v.nonzero, INEXACT),
        "Div": (v.normal, v.nonzero, ()),
        "DivNoNan": (v.normal, v.nonzero, INEXACT),
        "Xdivy": (v.nonzero, v.nonzero, INEXACT),
        "Xlogy": (v.nonzero, between(v, 0.2, 5), INEXACT),
        "Xlog1py": (v.nonzero, between(v, -0.8, 5), INEXACT),
        "Pow": (between(v, 0.3, 3), between(v, -2, 3), INEXACT),
        "Atan2": (v.nonzero, v.nonzero, HALVES),
        "Maximum": (eighths, quarters, HALVES),
        "Minimum": (eighths, quarters, HALVES),
        "FloorDiv": (eighths, quarters, ("float16",)),
        "FloorMod": (eighths, quarters, ("float16",)),
        "TruncateDiv": (eighths, quarters, ()),
        "TruncateMod": (eighths, quarters, ()),
        "Mod": (eighths, quarters, ()),
    }
    for op, (left, right, dtypes) in table.items():
        broadcasts(r, v, op, left, right, dtypes, gradient=op not in ("Mod", "TruncateMod"))
        case(r, op, *grid(v.rng.permutation(SPECIALS)), gradient=False)
    case(r, "Add", v.strings([3, 1]), v.strings([2]))
    case(r, "Pow", v.nonzero([17]), array(v.ints([17], -3, 4)), gradient=False)  # negative bases, whole exponents
    case(r, "AddV2", v.normal([33]), v.normal([]), gradient=False)
    case(r, "Sub", v.normal([]), v.normal([33]), gradient=False)


def integers(r, v):
    """Signed 32- and 64-bit results stay in range; narrower and unsigned ones wrap around."""
    for op, widths in [("AddV2", (29, 61)), ("Sub", (29, 61)), ("Mul", (15, 31)), ("SquaredDifference", (14, 30))]:
        for dtype, bits in zip(["int32", "int64"], widths):
            case(r, op, *(v.ints(shape, -(2**bits), 2**bits, dtype) for shape in v.broadcastable(2)))
    for op in ["AddV2", "Sub", "Mul"]:
        for dtype in [v.pick(["int8", "uint8"]), v.pick(["uint32", "uint64"])]:
            case(r, op, v.any([17], dtype), v.any([17], dtype))
    for op in ["Maximum", "Minimum"]:
        for dtype in ["int32", "int64", v.pick(["int8", "uint8", "uint32", "uint64"])]:
            case(r, op, *(v.any(shape, dtype) for shape in v.broadcastable(2)))
    for op in ["Div", "FloorDiv", "FloorMod", "TruncateDiv", "TruncateMod", "Mod"]:
        divisors = v.ints([4], 2, 7) * array([1, -1, 1, -1], "int32")
        case(r, op, v.ints([9, 1], -12, 12), divisors)
        case(r, op, v.ints([5, 1], -(2**62), 2**62, "int64"), divisors * array([1, 1, 10**9 + 7, 10**9 + 7], "int64"))
        if op not in ("Mod", "TruncateMod"):
            case(r, op, v.any([9], "uint8"), v.ints([9], 1, 40, "uint8"))
        if not op.startswith("Truncate"):  # these report a zero divisor as an internal error
            r.error(op, x=v.ints([3], 1, 9), y=[2, 0, 1])
    case(r, "Pow", v.ints([6, 1], -7, 7), v.rng.permutation(array([0, 1, 2, 5, 11], "int32")))
    case(r, "Pow", v.ints([9], -9, 9, "int64"), v.ints([9], 17, 19, "int64"))
    r.error("Pow", x=v.ints([3], 2, 5), y=[1, -1, 2])


def comparisons(r, v):
    def few(shape, dtype):  # few values, so that ties are common
        return array(v.ints(shape, -2, 2), dtype)

    for op in COMPARISONS:
        broadcasts(r, v, op, few, few, (v.pick(HALVES), "int32"))
        case(r, op, *grid(v.rng.permutation(SPECIALS)))
        case(r, op, *grid(2**60 + v.ints([5], -2, 2, "int64"), "int64"))
        case(r, op, *grid(v.any([5], dtype := v.pick(["int8", "uint8", "uint32", "uint64"])), dtype))
    for op in ["Equal", "NotEqual"]:
        case(r, op, v.strings([4, 1], "ab", 2), v.strings([5], "ab", 2))
        case(r, op, v.bools([4, 1]), v.bools([5]))
        case(r, op, *grid(v.ints([5], 0, 1) + 1j * v.ints([5], 0, 1), "complex64"))
        case(r, op, v.normal([2, 3]), v.normal([4]), incompatible_shape_error=False)
    for dtype, shape, options in [
        ("float32", [17], {}),
        ("float32", [], {}),
        ("float64", v.shape(3), {"tolerance": 0.25}),
    ]:
        x, tolerance = v.normal(shape, dtype), options.get("tolerance", 1e-5)
        case(
            r,
            "ApproximateEqual",
            x,
            array(x + tolerance * v.rng.choice([0, 0.5, -0.5, 2, -2], shape), dtype),
            **options,
        )
    case(r, "ApproximateEqual", array(SPECIALS), array(SPECIALS))
    mismatch(r, v, "ApproximateEqual")


def logic_and_bits(r, v):
    for op in ["LogicalAnd", "LogicalOr"]:
        for shapes in [([67], [67]), ([], []), ([], [5]), ([0, 1], [3]), v.broadcastable(2), v.broadcastable(5)]:
            case(r, op, *map(v.bools, shapes))
        mismatch(r, v, op, "bool")
    for op in ["BitwiseAnd", "BitwiseOr", "BitwiseXor", "LeftShift", "RightShift"]:
        for dtype in INTEGERS:
            left, right = v.broadcastable(2)
            y = v.ints(right, 0, np.iinfo(dtype).bits - 1, dtype) if "Shift" in op else v.any(right, dtype)
            case(r, op, v.any(left, dtype), y)
        mismatch(r, v, op, "int32")


def special_functions(r, v):
    def orders(shape, dtype):
        return array(v.ints(shape, 0, 3), dtype)

    for op in ["Igamma", "Igammac"]:
        broadcasts(r, v, op, between(v, 0.5, 6), between(v, 0.2, 8), slack=2)
        case(r, op, v.uniform([9], 50, 60, "float64"), v.uniform([9], 40, 70, "float64"))
        case(r, op, array([[0.5], [3], [-1], [NAN]]), array([0.5, 2, -1, NAN]), gradient=False)
        case(r, op, v.uniform([3], 0.5, 6), array(0), gradient=False)
    broadcasts(r, v, "IgammaGradA", between(v, 0.5, 6), between(v, 0.2, 8), slack=5, gradient=False)
    broadcasts(r, v, "Polygamma", orders, between(v, 0.8, 6))
    broadcasts(r, v, "Zeta", between(v, 1.5, 5), between(v, 0.8, 4))
    case(r, "Zeta", array([1, 0.5, 2, NAN]), v.uniform([4], 1, 3), gradient=False)
    for dtype, shapes in [
        ("float32", [[17]] * 3),
        ("float64", [v.shape(3)] * 3),
        ("float64", [[], [], [5]]),
        ("float32", [[0]] * 3),
    ]:
        ranges = [(0.5, 6), (0.5, 6), (0.05, 0.95)]
        case(r, "Betainc", *(v.uniform(shape, *limits, dtype) for shape, limits in zip(shapes, ranges)), slack=2)
    case(r, "Betainc", v.uniform([5], 0.5, 6), v.uniform([5], 0.5, 6), array([0, 1, -0.5, 1.5, NAN]), gradient=False)
    r.error("Betainc", a=v.uniform([2]), b=v.uniform([3]), x=v.uniform([3]))
    broadcasts(r, v, "NextAfter", v.nonzero, v.normal, slack=0, gradient=False)
    case(r, "NextAfter", *grid([NAN, INF, -INF, 1, -1, 2]), slack=0, gradient=False)


def activation_gradients(r, v):
    for op in ["SigmoidGrad", "TanhGrad", "SqrtGrad", "RsqrtGrad", "ReciprocalGrad"]:
        for dtype, shape in [
            ("float32", [33]),
            ("float32", v.empty_shape(2)),
            ("float64", v.shape(2)),
            (v.pick(HALVES), [9]),
        ]:
            r.case(op, y=v.uniform(shape, 0.2, 0.9, dtype), dy=v.normal(shape, dtype))
        r.case(op, y=v.normal([5], "complex64"), dy=v.normal([5], "complex64"))


def many_operands(r, v):
    for dtype, shape, count in [
        ("float32", [17], 10),
        ("float32", v.shape(3), 2),
        ("float32", [3], 1),
        ("float32", [0, 2], 3),
        ("float64", [], 4),
        ("float16", [9], 3),
        ("complex64", [5], 3),
        ("uint8", [9], 5),
    ]:
        r.case("AddN", inputs=[v.any(shape, dtype) for _ in range(count)])
    r.case("AddN", inputs=[v.ints([5], -(2**60), 2**60, "int64") for _ in range(3)])
    r.error("AddN", inputs=[v.normal([2, 3]), v.normal([3])])

    for dtype, low, high in [
        ("float32", [], []),
        ("float32", [17], [17]),
        ("float64", [], [17]),
        ("float16", [17], []),
    ]:
        limits = {
            "clip_value_min": v.uniform(low, -1.5, -0.2, dtype),
            "clip_value_max": v.uniform(high, 0.2, 1.5, dtype),
        }
        r.case("ClipByValue", t=v.normal([17], dtype), **limits, gradient=dtype != "float16")
    r.case("ClipByValue", t=v.ints(v.shape(3), -9, 9), clip_value_min=v.int(-5, 0), clip_value_max=v.int(1, 5))
    r.case("ClipByValue", t=array([INF, -INF, 0.5]), clip_value_min=-1.0, clip_value_max=2.0, gradient=False)
    r.error("ClipByValue", t=v.normal([2, 3]), clip_value_min=v.normal([2]), clip_value_max=v.normal([2]))

    for dtype, batch in [("float32", []), ("float32", v.shape(2)), ("float32", [0]), ("float64", [4])]:
        r.case("Cross", a=v.normal([*batch, 3], dtype), b=v.normal([*batch, 3], dtype))
    r.case("Cross", a=v.ints([4, 3], -99, 99), b=v.ints([4, 3], -99, 99))
    r.error("Cross", a=v.normal([2, 3]), b=v.normal([3]))


def record(r):
    for group in (
        arithmetic,
        integers,
        comparisons,
        logic_and_bits,
        special_functions,
        activation_gradients,
        many_operands,
    ):
        group(r, Values(r.rng))

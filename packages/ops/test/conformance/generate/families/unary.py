"""Elementwise ops of one operand."""

import numpy as np

from ._values import INF, NAN, SIMD_SIZES, Values, array

HALVES = ("float16", "bfloat16")
INEXACT = (*HALVES, "complex64")
SPECIALS = [NAN, INF, -INF, 0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 0.5]
TINY = (-1e-15, 1e-15)  # where formulas such as exp(x) - 1 cancel to nothing

# op: (ordinary range, dtypes besides float32 and float64, ranges that defeat textbook formulas)
SMOOTH = {
    "Acos": ((-0.95, 0.95), INEXACT, []),
    "Acosh": ((1.1, 9), INEXACT, [(1e25, 1e30)]),
    "Asin": ((-0.95, 0.95), INEXACT, [TINY]),
    "Asinh": ((-6, 6), INEXACT, [TINY, (-1e30, 1e30)]),
    "Atan": ((-6, 6), INEXACT, [(-1e6, 1e6)]),
    "Atanh": ((-0.9, 0.9), INEXACT, [TINY]),
    "BesselI0": ((-6, 6), ("float16",), [(9, 12)]),
    "BesselI0e": ((-12, 12), ("float16",), [(100, 1e4)]),
    "BesselI1": ((-6, 6), ("float16",), [(-12, -9)]),
    "BesselI1e": ((-12, 12), ("float16",), [(100, 1e4)]),
    "Cos": ((-7, 7), INEXACT, [(-1e4, 1e4)]),
    "Cosh": ((-4, 4), INEXACT, [(-80, -76)]),
    "Digamma": ((0.2, 12), ("float16",), [(-3.9, -3.1), (1e4, 1e8)]),
    "Erf": ((-3, 3), HALVES, [TINY, (-30, 30)]),
    "Erfc": ((-3, 3), HALVES, [(5, 5.5)]),
    "Erfinv": ((-0.95, 0.95), (), [(0.99, 0.998)]),
    "Exp": ((-3, 3), INEXACT, [(76, 80), (-80, -76)]),
    "Expm1": ((-3, 3), INEXACT, [TINY]),
    "Lgamma": ((0.2, 12), ("float16",), [(-3.9, -3.1), (1e4, 1e6)]),
    "Log": ((0.05, 9), INEXACT, [(1e-30, 1e-25), (0.9999, 1.0001)]),
    "Log1p": ((-0.9, 9), INEXACT, [TINY]),
    "Ndtri": ((0.02, 0.98), (), [(1e-20, 1e-15)]),
    "Reciprocal": ((-4, -0.2), INEXACT, [(1e20, 1e21)]),
    "Rsqrt": ((0.1, 9), INEXACT, [(1e-21, 1e-20)]),
    "Sigmoid": ((-6, 6), INEXACT, [(-14, -11), (-1000, 1000)]),
    "Sin": ((-7, 7), INEXACT, [TINY, (-1e4, 1e4)]),
    "Sinh": ((-4, 4), INEXACT, [TINY, (-80, -76)]),
    "Sqrt": ((0.1, 9), INEXACT, [(1e30, 1e32)]),
    "Square": ((-4, 4), INEXACT, []),
    "Tan": ((-1.3, 1.3), INEXACT, [TINY, (98.9, 101.9)]),
    "Tanh": ((-4, 4), INEXACT, [TINY, (-1000, 1000)]),
}


def smooth(r, v):
    for op, (ordinary, dtypes, extremes) in SMOOTH.items():
        r.case(op, x=v.uniform([v.pick(SIMD_SIZES)], *ordinary))
        r.case(op, x=v.uniform(v.shape(v.int(1, 4), 1, 3) + [4], *ordinary))
        r.case(op, x=v.uniform(v.shape(2), *ordinary, "float64"))
        r.case(op, x=v.uniform([], *ordinary, "float64"))
        r.case(op, x=v.uniform(v.empty_shape(2)))
        r.case(op, x=array(v.rng.permutation(SPECIALS)), gradient=False)
        for dtype in dtypes:
            x = v.normal([9], dtype) if dtype == "complex64" else v.uniform([17], *ordinary, dtype)
            r.case(op, x=x, gradient=op != "Digamma")  # Polygamma, its gradient, has no float16 kernel
        for low, high in extremes:
            r.case(op, x=v.uniform([9], low, high), gradient=False)
    for dtype, largest in [("int32", 46340), ("int64", 3 * 10**9), ("uint8", 255)]:
        r.case("Square", x=v.ints([9], 0 if dtype == "uint8" else -largest, largest, dtype))


def signs_and_rounding(r, v):
    for op in ["Abs", "Neg", "Sign", "Ceil", "Floor", "Rint", "Round"]:
        r.case(op, x=v.normal([v.pick(SIMD_SIZES)], scale=5), slack=0)
        r.case(op, x=v.normal(v.shape(5, 1, 2), "float64", scale=5), slack=0)
        r.case(op, x=v.normal([], scale=5), slack=0)
        r.case(op, x=v.normal(v.empty_shape(2)), slack=0)
        r.case(op, x=array(v.rng.permutation(SPECIALS)), slack=0, gradient=False)
        for dtype in HALVES if op != "Rint" else ():
            r.case(op, x=v.nonzero([17], 0.1, 9, dtype), slack=0, gradient=op in ("Abs", "Neg", "Sign"))
    for op in ["Ceil", "Floor", "Rint", "Round"]:
        r.case(op, x=array(v.rng.permutation(17) / 2 - 4), slack=0, gradient=False)  # ties go to even
        r.case(
            op,
            x=array([0.49999997, -0.49999997, 8388607.5, 8388609, *v.nonzero([5], 2**31, 2**40)]),
            slack=0,
            gradient=False,
        )
    for op in ["Abs", "Neg", "Sign"]:  # not Round: TensorFlow's kernel turns every integer into 0
        for dtype in ["int32", "int64", "int8"]:
            r.case(op, x=np.append(v.ints([8], -np.iinfo(dtype).max, np.iinfo(dtype).max, dtype), array(0, dtype)))
    for op in ["Neg", "Sign"]:
        r.case(op, x=np.append(v.normal([8], "complex64"), np.complex64(0)))


def predicates_and_bits(r, v):
    for op in ["IsFinite", "IsInf", "IsNan"]:
        for dtype, shape in [
            ("float32", [33]),
            ("float32", []),
            ("float32", [0, 2]),
            ("float64", [3, 5]),
            *((h, [17]) for h in HALVES),
        ]:
            r.case(op, x=array(v.rng.choice(SPECIALS[:6], shape), dtype))
    for shape in [[], v.empty_shape(2), [67], v.shape(5, 1, 3)]:
        r.case("LogicalNot", x=v.bools(shape))
    for op in ["Invert", "PopulationCount"]:
        for dtype in ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]:
            r.case(op, x=v.any(v.shape(v.int(1, 2)), dtype))


def record(r):
    for group in (smooth, signs_and_rounding, predicates_and_bits):
        group(r, Values(r.rng))

"""The stateless Philox generators, whose output is a fixed function of the seed, or of the key and counter."""

import tensorflow as tf

from ._values import SIMD_SIZES, Values, array

PHILOX, AUTO_SELECT = 1, 3


def shapes(v):
    """Philox yields four words at a time, so sizes mostly end partway through a block."""
    return [[v.pick(SIMD_SIZES)], v.shape(3), [], v.empty_shape(2), [v.int(5, 19)], [17], [17]]


def seed(v):
    return v.pick([v.ints([2], 0, 99), v.any([2], "int32"), v.any([2], "int64")])


def state(v, carry=False):
    counter = v.any([2], "uint64")
    if carry:
        counter[0] = 2**64 - v.int(1, 2)
    return {"key": v.any([1], "uint64"), "counter": counter, "alg": v.pick([PHILOX, AUTO_SELECT])}


def record(r):
    v = Values(r.rng)

    def both(op, shape, carry, **arguments):
        shape = array(shape, v.pick(["int32", "int64"]))
        r.case(op, shape=shape, seed=seed(v), **arguments)
        r.case(f"{op}V2", shape=shape, **state(v, carry), **arguments)

    for op in ["StatelessRandomUniform", "StatelessRandomNormal", "StatelessTruncatedNormal"]:
        for position, (shape, dtype) in enumerate(
            zip(shapes(v), [tf.float32] * 4 + [tf.float64, tf.float16, tf.bfloat16])
        ):
            both(op, shape, position == 1, dtype=dtype, slack=int("Normal" in op))
        r.error(op, shape=[2], seed=[1, 2, 3])
        r.error(f"{op}V2", shape=[2, -1], **state(v))
    limits = [
        (0, v.int(2, 99), "int32"),
        (-v.int(1, 99), v.int(1, 99), "int32"),
        (5, 6, "int32"),
        (0, 9, "int32"),
        (-(2**31), 2**31 - 1, "int32"),
        (0, v.int(2, 99), "int64"),
        (-v.int(2**60, 2**62), v.int(2**60, 2**62), "int64"),
    ]
    for position, (shape, (low, high, dtype)) in enumerate(zip(shapes(v), limits)):
        both("StatelessRandomUniformInt", shape, position == 1, minval=array(low, dtype), maxval=array(high, dtype))
    r.error("StatelessRandomUniformInt", shape=[2], seed=seed(v), minval=3, maxval=3)
    r.error("StatelessRandomUniformIntV2", shape=[2], **state(v), minval=3, maxval=3)
    for dtype in [tf.int32, tf.int64, tf.uint32, tf.uint64]:
        both("StatelessRandomUniformFullInt", [v.int(5, 19)], dtype == tf.uint32, dtype=dtype)
    for value in [[0, 0], [-1, -2], v.ints([2], 0, 99), v.any([2], "int32"), v.any([2], "int64")]:
        r.case("StatelessRandomGetKeyCounter", seed=value)
    r.error("StatelessRandomGetKeyCounter", seed=[1])

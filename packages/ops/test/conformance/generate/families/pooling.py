"""Max and average pooling, their backward ops, and local response normalisation."""

import tensorflow as tf

from ._values import Values

# (range of input sizes, window, strides, padding, channels, dtype)
POOL_2D = [
    ((4, 7), (2, 2), (2, 2), "VALID", 3, "float32"),
    ((5, 8), (3, 3), (2, 2), "SAME", 1, "float32"),
    ((3, 5), (3, 2), (1, 1), "SAME", 5, "float32"),
    ((5, 8), (2, 1), (3, 2), "VALID", 2, "float32"),  # strides skip inputs
    ((3, 4), (2, 2), (2, 2), "SAME", 17, "float32"),
    ((2, 3), (5, 4), (1, 2), "SAME", 3, "float32"),  # window larger than the input
    ((3, 3), (3, 3), (1, 1), "VALID", 33, "float32"),  # global pooling
    ((4, 7), (3, 3), (1, 2), "VALID", 2, "float64"),
    ((4, 5), (2, 3), (2, 2), "SAME", 3, "float16"),
]
POOL_3D = [
    ((4, 5), (2, 2, 2), (2, 2, 2), "VALID", 2, "float32"),
    ((3, 6), (3, 3, 3), (2, 2, 2), "SAME", 1, "float32"),
    ((3, 4), (1, 2, 3), (2, 1, 1), "SAME", 5, "float32"),
    ((4, 5), (3, 1, 2), (1, 3, 2), "VALID", 3, "float32"),
    ((2, 3), (4, 2, 5), (1, 1, 2), "SAME", 2, "float32"),
]


def pooling(v, row):
    """An input with no ties, and the attrs, for one table row."""
    (low, high), window, strides, padding, channels, dtype = row
    batch = 2 if high ** len(window) * channels <= 300 else 1
    x = v.distinct([batch, *v.shape(len(window), low, high), channels], dtype)
    return x, {"ksize": [1, *window, 1], "strides": [1, *strides, 1], "padding": padding}


def record_pools(r, v):
    for suffix, table in [("", POOL_2D), ("3D", POOL_3D)]:
        maximum, average, value = f"MaxPool{suffix}", f"AvgPool{suffix}", "input" if suffix else "value"
        for row in table:
            x, attrs = pooling(v, row)
            y = getattr(tf.raw_ops, maximum)(input=tf.constant(x), **attrs)
            dy = v.normal(y.shape, x.dtype.name)
            r.case(maximum, input=x, **attrs)
            r.case(f"{maximum}Grad", orig_input=x, orig_output=y, grad=dy, gradient=False, **attrs)
            r.case(average, **{value: v.normal(x.shape, x.dtype.name)}, **attrs)
            r.case(f"{average}Grad", orig_input_shape=x.shape, grad=dy, **attrs)
        x, attrs = pooling(v, table[0])
        for op, name in [(maximum, "input"), (average, value)]:
            r.case(op, **{name: x[:0]}, gradient=False, **attrs)
            r.error(op, **{name: x[0]}, **attrs)
            r.error(op, **{name: x}, **attrs | {"ksize": [1, *[12] * (x.ndim - 2), 1]})

    for index, row in enumerate(POOL_2D[:6] + POOL_2D[-2:]):
        x, attrs = pooling(v, row)
        batched = {"include_batch_in_index": index % 2 == 1}
        y, argmax = tf.raw_ops.MaxPoolWithArgmax(input=x, **attrs, **batched)
        dy = v.normal(y.shape, x.dtype.name)
        r.case("MaxPoolV2", input=x, **attrs)
        r.case("MaxPoolGradV2", orig_input=x, orig_output=y, grad=dy, gradient=False, **attrs)
        r.case("MaxPoolWithArgmax", input=x, **attrs, **batched)
        r.case("MaxPoolGradWithArgmax", input=x, grad=dy, argmax=argmax, gradient=False, **attrs, **batched)
    r.error("MaxPoolV2", input=x, **attrs | {"ksize": [2, 2]})
    r.error("MaxPoolWithArgmax", input=x[0], **attrs)

    # Padding must never win a maximum, even when every input is negative.
    x, attrs = pooling(v, POOL_2D[1])
    r.case("MaxPool", input=x - 100, **attrs)
    r.case(
        "MaxPool",
        input=x - 100,
        **attrs | {"padding": "EXPLICIT", "explicit_paddings": [0, 0, *v.shape(4, 0, 2), 0, 0]},
    )
    r.case("MaxPool", input=v.ints(x.shape, -1000, -1), **attrs)
    r.case(
        "MaxPool",
        input=v.distinct([2, 2, 3, 6]),
        ksize=[1, 1, 1, 3],
        strides=[1, 1, 1, 3],
        padding="VALID",
        gradient=False,
    )


def record_lrn(r, v):
    for channels, attrs in [
        (7, {}),
        (1, {"depth_radius": 2}),
        (3, {"depth_radius": 4, "bias": 1.0, "alpha": 0.125, "beta": 0.75}),
        (17, {"depth_radius": 2, "bias": 2.0, "alpha": 1e-2, "beta": 0.75}),
        (5, {"depth_radius": 0, "bias": 0.5, "alpha": 0.5, "beta": 1.0}),
        (
            33,
            {"depth_radius": v.int(1, 6), "bias": v.int(4, 16) / 8, "alpha": v.int(1, 8) / 8, "beta": v.int(1, 8) / 8},
        ),
    ]:
        x = v.normal([v.int(1, 2), 2, v.int(2, 3), channels])
        y = tf.raw_ops.LRN(input=x, **attrs)
        r.case("LRN", input=x, **attrs)
        r.case("LRNGrad", input_grads=v.normal(x.shape), input_image=x, output_image=y, gradient=False, **attrs)
    r.error("LRN", input=x[0])


def record(r):
    v = Values(r.rng)
    record_pools(r, v)
    record_lrn(r, v)

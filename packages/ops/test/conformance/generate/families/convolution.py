"""Convolutions, their backward ops, morphological dilation and patch extraction."""

import numpy as np
import tensorflow as tf

from ._values import Values

HALF_SLACK = 4  # TensorFlow sums float16 products in float16

# (input size, kernel size, strides, dilations, padding, input channels, output channels, dtype).
# "odd" and "even" sizes are drawn.
CONV_2D = [
    (("odd", "even"), (3, 3), (1, 1), (1, 1), "SAME", 3, 4, "float32"),
    (("even", "odd"), (3, 3), (2, 2), (1, 1), "SAME", 3, 5, "float32"),
    (("odd", "even"), (2, 4), (1, 1), (1, 1), "SAME", 1, 3, "float32"),
    (("even", "odd"), (3, 2), (2, 3), (1, 1), "VALID", 5, 2, "float32"),
    (("odd", "odd"), (3, 2), (2, 1), (1, 1), "EXPLICIT", 2, 3, "float32"),
    ((3, 4), (1, 1), (1, 1), (1, 1), "VALID", 17, 33, "float32"),
    ((2, 3), (5, 4), (1, 1), (1, 1), "SAME", 2, 3, "float32"),  # window larger than the input
    (("even", "odd"), (3, 3), (2, 2), (1, 1), "SAME", 2, 3, "float64"),
    (("odd", "even"), (2, 2), (1, 1), (1, 1), "VALID", 3, 2, "float16"),
]
# Recorded as Conv2D alone, without the backward ops.
MORE_CONV_2D = [
    (("odd", "even"), (3, 3), (1, 1), (1, 1), "VALID", 1, 5, "float32"),
    (("even", "even"), (3, 3), (2, 2), (1, 1), "SAME", 1, 17, "float32"),
    (("odd", "odd"), (4, 4), (2, 2), (1, 1), "SAME", 3, 2, "float32"),
    (("even", "even"), (2, 2), (2, 2), (1, 1), "VALID", 4, 8, "float32"),
    (("odd", "even"), (1, 1), (2, 2), (1, 1), "SAME", 5, 3, "float32"),
    (("even", "odd"), (2, 2), (3, 4), (1, 1), "SAME", 2, 2, "float32"),  # strides skip inputs
    ((9, 10), (7, 7), (2, 2), (1, 1), "SAME", 3, 4, "float32"),
    (("odd", "even"), (5, 5), (1, 1), (1, 1), "SAME", 1, 4, "float32"),
    ((4, 4), (3, 3), (1, 1), (1, 1), "SAME", 17, 5, "float32"),
    ((3, 3), (2, 2), (1, 1), (1, 1), "SAME", 33, 3, "float32"),
    ((3, 4), (3, 3), (1, 1), (1, 1), "SAME", 2, 33, "float32"),
    ((4, 4), (3, 3), (1, 1), (1, 1), "SAME", 8, 16, "float32"),
    (("odd", "even"), (3, 3), (1, 1), (1, 1), "SAME", 4, 1, "float32"),
    ((3, 4), (3, 4), (1, 1), (1, 1), "VALID", 5, 7, "float32"),  # window equal to the input
    ((1, 17), (1, 5), (1, 2), (1, 1), "SAME", 3, 5, "float32"),  # what conv1d emits
    ((1, 12), (1, 2), (1, 1), (1, 4), "EXPLICIT", 3, 4, "float32"),
    (("odd", "even"), (3, 2), (1, 1), (2, 3), "SAME", 2, 3, "float32"),
    (("odd", "even"), (3, 3), (1, 1), (2, 2), "VALID", 3, 2, "float32"),
    (("even", "odd"), (3, 2), (2, 2), (2, 3), "SAME", 2, 3, "float32"),
    (("even", "odd"), (1, 1), (1, 1), (1, 1), "EXPLICIT", 3, 2, "float32"),
    (("even", "odd"), (2, 3), (1, 2), (2, 1), "EXPLICIT", 1, 2, "float64"),
]
# The output channels column holds the channel multiplier. The CPU kernels take equal strides only, and no dilations.
DEPTHWISE = [
    (("odd", "even"), (3, 3), (1, 1), (1, 1), "SAME", 5, 1, "float32"),
    (("even", "odd"), (3, 3), (2, 2), (1, 1), "SAME", 3, 2, "float32"),
    (("even", "odd"), (2, 3), (1, 1), (1, 1), "VALID", 1, 3, "float32"),
    (("odd", "odd"), (3, 2), (2, 2), (1, 1), "EXPLICIT", 2, 3, "float32"),
    ((4, 5), (3, 3), (2, 2), (1, 1), "VALID", 17, 1, "float32"),
    ((3, 3), (2, 2), (1, 1), (1, 1), "SAME", 33, 1, "float32"),
    ((2, 3), (5, 5), (1, 1), (1, 1), "SAME", 4, 2, "float32"),
    (("odd", "even"), (3, 3), (3, 3), (1, 1), "SAME", 2, 2, "float64"),
    (("odd", "even"), (2, 2), (2, 2), (1, 1), "VALID", 3, 1, "float16"),
]
CONV_3D = [
    ((3, 4, "odd"), (3, 3, 3), (1, 1, 1), (1, 1, 1), "SAME", 1, 2, "float32"),
    ((4, 5, 4), (3, 3, 3), (2, 2, 2), (1, 1, 1), "SAME", 3, 2, "float32"),
    ((3, "even", 5), (2, 3, 1), (1, 2, 3), (1, 1, 1), "VALID", 2, 5, "float32"),
    ((2, 2, 3), (1, 1, 1), (1, 1, 1), (1, 1, 1), "VALID", 17, 5, "float32"),
    ((1, 2, 3), (3, 4, 2), (1, 1, 1), (1, 1, 1), "SAME", 2, 3, "float32"),
    ((4, 3, "odd"), (2, 2, 2), (2, 1, 2), (1, 1, 1), "SAME", 2, 2, "float64"),
]
# (kernel size, strides, rates, padding, dtype)
WINDOWS = [
    ((3, 3), (1, 1), (1, 1), "SAME", "float32"),
    ((2, 2), (2, 2), (1, 1), "VALID", "float32"),
    ((2, 3), (2, 3), (1, 1), "SAME", "float32"),
    ((2, 3), (1, 1), (3, 2), "VALID", "float32"),
    ((3, 2), (2, 1), (2, 2), "SAME", "float64"),
]


def sizes(v, spec):
    return [v.pick({"odd": (5, 7), "even": (6, 8)}.get(size, (size,))) for size in spec]


def nhwc(spatial):
    return [1, *spatial, 1]


def convolution(v, row, groups=1):
    """The input, filter, attrs and slack for one table row."""
    size, kernel, strides, dilations, padding, channels, filters, dtype = row
    size = sizes(v, size)
    batch = v.int(1, 2) if np.prod(size) * max(channels, filters) <= 300 else 1
    attrs = {"strides": nhwc(strides), "padding": padding}
    if max(dilations) > 1:
        attrs["dilations"] = nhwc(dilations)
    if padding == "EXPLICIT":
        attrs["explicit_paddings"] = [0, 0, *v.permutation(4), 0, 0]
    x, w = v.normal([batch, *size, channels], dtype), v.normal([*kernel, channels // groups, filters], dtype)
    return x, w, attrs, HALF_SLACK if dtype == "float16" else 1


def record_convolutions(r, v):
    for op, input_op, filter_op, table in [
        ("Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter", CONV_2D),
        (
            "DepthwiseConv2dNative",
            "DepthwiseConv2dNativeBackpropInput",
            "DepthwiseConv2dNativeBackpropFilter",
            DEPTHWISE,
        ),
        ("Conv3D", "Conv3DBackpropInputV2", "Conv3DBackpropFilterV2", CONV_3D),
    ]:
        for row in table:
            x, w, attrs, slack = convolution(v, row)
            r.case(op, input=x, filter=w, slack=slack, **attrs)
            x, w, attrs, slack = convolution(v, row)
            dy = v.normal(getattr(tf.raw_ops, op)(input=x, filter=w, **attrs).shape, x.dtype.name)
            r.case(input_op, input_sizes=x.shape, filter=w, out_backprop=dy, slack=slack, **attrs)
            r.case(filter_op, input=x, filter_sizes=w.shape, out_backprop=dy, slack=slack, **attrs)

        x, w, attrs, _ = convolution(v, table[0])
        dy = v.normal(getattr(tf.raw_ops, op)(input=x, filter=w, **attrs).shape)
        r.case(
            op, input=x[:0], filter=w, gradient=op != "DepthwiseConv2dNative", **attrs
        )  # its filter gradient is left uninitialised
        r.error(op, input=v.normal([*x.shape[:-1], 7]), filter=v.normal([*w.shape[:-2], 2, 4]), **attrs)
        r.error(input_op, input_sizes=x.shape, filter=w, out_backprop=dy[:, 1:], **attrs)
        r.error(filter_op, input=x, filter_sizes=w.shape, out_backprop=dy[:, 1:], **attrs)

    for row in MORE_CONV_2D:
        x, w, attrs, _ = convolution(v, row)
        r.case("Conv2D", input=x, filter=w, gradient="dilations" not in attrs, **attrs)  # no CPU gradient when dilated
    for groups, row in [  # no CPU gradient
        (2, (("odd", "even"), (3, 3), (1, 1), (1, 1), "SAME", 4, 6, "float32")),
        (3, (("even", "odd"), (2, 3), (2, 2), (1, 1), "VALID", 6, 3, "float32")),
        (5, (("odd", "odd"), (3, 3), (1, 1), (2, 2), "SAME", 5, 10, "float32")),
        (4, ((3, 4), (1, 1), (1, 1), (1, 1), "VALID", 20, 8, "float32")),
    ]:
        x, w, attrs, _ = convolution(v, row, groups)
        r.case("Conv2D", input=x, filter=w, gradient=False, **attrs)
    valid = {"strides": [1, 1, 1, 1], "padding": "VALID"}
    r.error("Conv2D", input=v.normal([5, 5, 3]), filter=v.normal([3, 3, 3, 2]), **valid)
    r.error("Conv2D", input=v.normal([1, 2, 2, 3]), filter=v.normal([5, 5, 3, 2]), **valid)


def record_windows(r, v):
    for kernel, strides, rates, padding, dtype in WINDOWS:
        attrs = {"strides": nhwc(strides), "rates": nhwc(rates), "padding": padding}
        x = v.normal([v.int(1, 2), *v.shape(2, 5, 7), v.int(1, 3)], dtype)
        w = v.normal([*kernel, x.shape[-1]], dtype)
        dy = v.normal(tf.raw_ops.Dilation2D(input=x, filter=w, **attrs).shape, dtype)
        r.case("Dilation2D", input=x, filter=w, **attrs)
        r.case("Dilation2DBackpropInput", input=x, filter=w, out_backprop=dy, gradient=False, **attrs)
        r.case("Dilation2DBackpropFilter", input=x, filter=w, out_backprop=dy, gradient=False, **attrs)
        r.case("ExtractImagePatches", images=x, ksizes=nhwc(kernel), **attrs)
    r.error("Dilation2D", input=x, filter=v.normal([2, 2, x.shape[-1] + 1], dtype), **attrs)

    attrs = {"ksizes": [1, 4, 3, 1], "strides": [1, 1, 2, 1], "rates": [1, 1, 1, 1], "padding": "SAME"}
    r.case("ExtractImagePatches", images=v.any([1, 2, v.int(2, 5), 3], "uint8"), **attrs)
    r.case("ExtractImagePatches", images=v.normal([0, 4, 4, 2]), gradient=False, **attrs)
    r.error("ExtractImagePatches", images=v.normal([4, 4, 2]), **attrs)


def record(r):
    v = Values(r.rng)
    record_convolutions(r, v)
    record_windows(r, v)

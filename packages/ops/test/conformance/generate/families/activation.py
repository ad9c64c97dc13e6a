"""Activations, bias, losses, batch normalisation and fake quantisation, with their backward ops."""

import numpy as np
import tensorflow as tf

from ._values import INF, NAN, SIMD_SIZES, Values, array

LARGE_LOGIT_SLACK = 20  # float32 values near 1000 lie 6e-5 apart

# Forward op: the name that its backward op gives to the second input.
ACTIVATIONS = {
    "Relu": "features",
    "Relu6": "features",
    "LeakyRelu": "features",
    "Elu": "outputs",
    "Selu": "outputs",
    "Softplus": "features",
    "Softsign": "features",
}
# Backward op: the range of the forward output that it takes.
OUTPUT_RANGES = {
    "TanhGrad": (-0.9, 0.9),
    "SigmoidGrad": (0, 1),
    "SqrtGrad": (0.2, 3),
    "RsqrtGrad": (0.2, 3),
    "ReciprocalGrad": (-3, 3),
}


def layouts(v):
    return [
        ([v.pick(SIMD_SIZES)], "float32"),
        (v.shape(4), "float32"),
        (v.shape(2, 3, 6), "float64"),
        (v.shape(2, 3, 6), "float16"),
    ]


def record_activations(r, v):
    kinks = array([-1, -0.0, 0, 1, 6, 7])
    for op, second in ACTIVATIONS.items():
        for index, (shape, dtype) in enumerate(layouts(v)):
            attrs = {"alpha": (v.int(1, 15) / 16, 1.5, -0.5)[index - 1]} if op == "LeakyRelu" and index else {}
            x = v.normal(shape, dtype, scale=4 if op == "Relu6" else 2)
            r.case(op, features=x, **attrs)
            x = getattr(tf.raw_ops, op)(features=x) if second == "outputs" else x
            r.case(f"{op}Grad", gradients=v.normal(shape, dtype), **{second: x}, gradient=op != "Softsign", **attrs)
        r.case(op, features=kinks)
        r.case(op, features=v.normal([]))
        r.case(op, features=v.normal([0, 3]))
        r.case(op, features=array([-1e4, -200, -89, -20, 20, 89, 200, 1e4]))
        r.case(op, features=array([NAN, 1, -1] + ([] if op == "Softsign" else [INF, -INF])), gradient=False)
        r.case(f"{op}Grad", gradients=v.normal(kinks.shape), **{second: kinks}, gradient=False)
    r.error("ReluGrad", gradients=v.normal([2, 3]), features=v.normal([3, 2]))
    for op in ("Relu", "Relu6"):
        r.case(op, features=v.ints(v.shape(2, 3, 5), -9, 9))
    r.case("Softplus", features=v.uniform([9], -30, -20))  # log(1 + exp(x)) would round these to zero

    for op, (low, high) in OUTPUT_RANGES.items():
        for shape, dtype in layouts(v):
            r.case(op, y=v.uniform(shape, low, high, dtype), dy=v.normal(shape, dtype))


def masked(v, shape):
    """Logits where some classes, but never the first, are -Inf."""
    logits = np.where(v.bools(shape, 0.4), np.float32(-INF), v.normal(shape))
    logits[:, 0] = v.normal(shape[:1])
    return logits


def record_softmax(r, v):
    for op in ("Softmax", "LogSoftmax"):
        for shape, dtype in layouts(v) + [([3, v.pick(SIMD_SIZES)], "float32"), ([0, 4], "float32")]:
            r.case(op, logits=v.normal(shape, dtype), slack=2 if dtype == "float16" else 1)
        r.case(op, logits=v.normal([3, 1], scale=10), gradient=False)
        r.case(op, logits=v.normal([3, 5]) + array([[1000], [-1000], [0]]), slack=LARGE_LOGIT_SLACK)
        r.case(op, logits=v.normal([4, 6], scale=300), slack=LARGE_LOGIT_SLACK, gradient=False)
        r.case(op, logits=masked(v, [4, 7]), gradient=False)
        r.case(op, logits=array([[-INF, -INF, -INF], [0, NAN, 1], [1, 2, 3]]), gradient=False)
        r.error(op, logits=v.normal([]))

    dense, sparse = "SoftmaxCrossEntropyWithLogits", "SparseSoftmaxCrossEntropyWithLogits"
    for batch, classes, dtype, scale, shift in [
        (v.int(3, 6), 10, "float32", 2, 0),
        (v.int(4, 8), 2, "float32", 1, 0),
        (3, v.pick(SIMD_SIZES), "float32", 1, 0),
        (4, 5, "float32", 1, 1000),
        (6, 9, "float32", 300, 0),
        (0, 4, "float32", 1, 0),
        (v.int(2, 5), v.int(3, 8), "float64", 2, 0),
        (v.int(3, 5), v.int(3, 8), "float16", 1, 0),
    ]:
        logits, slack = (
            v.normal([batch, classes], dtype, scale) + shift,
            LARGE_LOGIT_SLACK if max(scale, shift) > 100 else 1,
        )
        labels = v.ints([batch], 0, classes - 1, v.pick(["int32", "int64"]))
        soft = r.rng.dirichlet(np.ones(classes), batch) if classes != 10 else np.eye(classes)[labels]
        r.case(dense, features=logits, labels=array(soft, dtype), slack=slack)
        r.case(sparse, features=logits, labels=labels, slack=slack)
    r.case(
        dense, features=v.normal([3, 4]), labels=array(r.rng.dirichlet(np.ones(4), 1)), gradient=False
    )  # labels broadcast
    r.case(sparse, features=masked(v, [4, 6]), labels=[0, 0, 0, 0], gradient=False)
    r.error(dense, features=v.normal([3, 4]), labels=v.uniform([3, 5]))
    r.error(sparse, features=v.normal([3, 4]), labels=[0, 4, 1])
    r.error(sparse, features=v.normal([3, 4]), labels=np.eye(3, 4, dtype="int32"))

    for k, dtype in [(1, "int32"), (v.int(2, 4), "int32"), (v.int(2, 4), "int64"), (0, "int32"), (9, "int64")]:
        r.case("InTopKV2", predictions=v.distinct([12, 6]), targets=v.ints([12], 0, 5, dtype), k=array(k, dtype))
    r.case(
        "InTopKV2", predictions=array(v.ints([12, 5], 0, 2)), targets=v.ints([12], 0, 4), k=2
    )  # classes tied at the cut all count
    r.case("InTopKV2", predictions=array([[NAN, 0, 1], [INF, 0, 1], [2, 0, 1]]), targets=[0, 0, 0], k=2)
    r.error("InTopKV2", predictions=v.normal([3, 4]), targets=[0, 1], k=1)


def record_bias(r, v):
    for shape, data_format, dtype in [
        ([v.int(2, 5), v.pick(SIMD_SIZES)], "NHWC", "float32"),
        (v.shape(3), "NHWC", "float32"),
        (v.shape(4), "NHWC", "float32"),
        (v.shape(3), "NCHW", "float32"),
        ([2, 5, *v.shape(2)], "NCHW", "float32"),
        (v.shape(5, 2, 3), "NCHW", "float32"),
        ([0, 3], "NHWC", "float32"),
        (v.shape(4), "NCHW", "float64"),
        (v.shape(2, 4, 6), "NHWC", "float16"),
    ]:
        bias = v.normal([shape[1 if data_format == "NCHW" else -1]], dtype)
        r.case("BiasAdd", value=v.normal(shape, dtype), bias=bias, data_format=data_format)
        r.case("BiasAddGrad", out_backprop=v.normal(shape, dtype), data_format=data_format)
    r.case("BiasAdd", value=v.ints([2, 3], -99, 99), bias=v.ints([3], -99, 99))
    r.error("BiasAdd", value=v.normal([2, 3]), bias=v.normal([2]))
    r.error("BiasAdd", value=v.normal([2, 3]), bias=v.normal([1, 3]))
    r.error("BiasAddGrad", out_backprop=v.normal([3]))

    for shape, dtype in layouts(v) + [([], "float32"), ([0, 2], "float32")]:
        r.case("L2Loss", t=v.normal(shape, dtype), slack=2 if dtype == "float16" else 1)


def keep_outputs(r, count):
    """Blank the implementation-defined outputs that follow the first `count`."""
    outputs = r.cases[-1]["outputs"]
    outputs[count:] = [None] * (len(outputs) - count)


def record_batch_norm(r, v):
    empty = array([])
    for training, data_format, rank, channels, factor, dtype in [
        (False, "NHWC", 4, 3, 1.0, "float32"),
        (False, "NCHW", 4, 5, 1.0, "float32"),
        (True, "NHWC", 4, 17, 1.0, "float32"),
        (True, "NCHW", 4, 3, 1.0, "float32"),
        (True, "NHWC", 4, 5, v.int(1, 7) / 8, "float32"),
        (True, "NDHWC", 5, 3, 1.0, "float32"),
        (False, "NCDHW", 5, 2, 1.0, "float32"),
        (False, "NHWC", 4, 4, 1.0, "float16"),
        (True, "NHWC", 4, 3, 1.0, "float16"),
    ]:
        shape, axis = v.shape(rank, 2, 3), data_format.index("C")
        shape[axis] = channels
        x, scale, offset = v.normal(shape, dtype, scale=2) + 1, v.nonzero([channels]), v.normal([channels])
        mean, variance = v.normal([channels]), v.uniform([channels], 0.2, 3)
        attrs = {"epsilon": v.pick([1e-3, 1e-2, 0.125]), "data_format": data_format, "is_training": training}
        running = (
            {"mean": empty, "variance": empty} if training and factor == 1 else {"mean": mean, "variance": variance}
        )
        for op in ["FusedBatchNormV3"] + ["FusedBatchNorm"] * (rank == 4 and dtype == "float32"):
            r.case(op, x=x, scale=scale, offset=offset, exponential_avg_factor=factor, **running, **attrs)
            keep_outputs(r, 3 if training else 1)

        # The first two reserve spaces hold the mean and the biased variance that the forward pass normalised with.
        if training:
            others = tuple(other for other in range(rank) if other != axis)
            mean, variance = array(x.mean(others, dtype="float64")), array(x.var(others, dtype="float64"))
        saved = {"reserve_space_1": mean, "reserve_space_2": variance, "reserve_space_3": empty}
        if training or data_format == "NHWC":
            r.case(
                "FusedBatchNormGradV3",
                y_backprop=v.normal(shape, dtype),
                x=x,
                scale=scale,
                gradient=False,
                **saved,
                **attrs,
            )
            keep_outputs(r, 3)

    # A mean far from zero defeats the one-pass variance formula.
    parameters = {"scale": v.nonzero([3]), "offset": v.normal([3]), "mean": empty, "variance": empty}
    r.case("FusedBatchNormV3", x=v.normal([2, 3, 3, 3]) + 300, slack=10, **parameters)
    keep_outputs(r, 3)
    for op in ("FusedBatchNorm", "FusedBatchNormV3"):
        r.error(op, x=v.normal([2, 3, 3, 4]), **parameters)
    r.error("FusedBatchNormV3", x=v.normal([2, 3]), **parameters)


def quantizable(v, shape, range_shape, bits, narrow):
    """Inputs, min and max such that neither an input nor the zero point lies near a rounding boundary."""
    steps = 2**bits - 1 - narrow
    step = v.uniform(range_shape, 2, 8) / steps
    low = -(v.ints(range_shape, 1, steps - 1) + v.uniform(range_shape, -0.3, 0.3)) * step
    levels = np.round(low / step) + v.ints(shape, -steps // 4, steps + steps // 4)
    return array((levels + v.nonzero(shape, 0.1, 0.4)) * step), array(low), array(low + steps * step)


def record_fake_quant(r, v):
    for bits, narrow in [(8, False), (8, True), (4, False), (2, True), (v.int(3, 12), v.flag())]:
        attrs, shape = {"num_bits": bits, "narrow_range": narrow}, v.shape(v.int(2, 3), 3, 5)
        for kind, range_shape in [("Args", []), ("Vars", []), ("VarsPerChannel", shape[-1:])]:
            x, low, high = quantizable(v, shape, range_shape, bits, narrow)
            limits = {"min": float(low), "max": float(high)} if kind == "Args" else {"min": low, "max": high}
            r.case(f"FakeQuantWithMinMax{kind}", inputs=x, **limits, **attrs)
            r.case(
                f"FakeQuantWithMinMax{kind}Gradient",
                gradients=v.uniform(shape, 0.5, 2),
                inputs=x,
                gradient=False,
                **limits,
                **attrs,
            )
    x = array((v.ints([24], -20, 20) + v.nonzero([24], 0.1, 0.4)) / 4)
    for low, high in [(0.0, 3.75), (1.0, 4.75), (-4.75, -1.0)]:  # a range that excludes zero is shifted to touch it
        r.case("FakeQuantWithMinMaxArgs", inputs=x, min=low, max=high, num_bits=4)
    r.error("FakeQuantWithMinMaxArgs", inputs=x, min=1.0, max=-1.0)
    r.error("FakeQuantWithMinMaxVars", inputs=x, min=-1.0, max=1.0, num_bits=17)
    r.error("FakeQuantWithMinMaxVarsPerChannel", inputs=v.normal([2, 3]), min=[-1.0, -2.0], max=[1.0, 2.0])


def record(r):
    v = Values(r.rng)
    for part in (record_activations, record_softmax, record_bias, record_batch_norm, record_fake_quant):
        part(r, v)

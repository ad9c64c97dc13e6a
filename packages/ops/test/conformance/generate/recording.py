"""Runs a TensorFlow op and records its inputs, outputs and gradients as one JSON case."""

import base64
import inspect
import zlib

import numpy as np
import tensorflow as tf

# Relative tolerance by dtype. The absolute tolerance is this times the largest finite expected magnitude.
TOLERANCE = {
    "float16": 4e-3,
    "bfloat16": 3e-2,
    "float32": 2e-5,
    "complex64": 2e-5,
    "float64": 1e-11,
    "complex128": 1e-11,
}
GRADIENT_SLACK = 10
ATTR_NAMES = {("Squeeze", "axis"): "squeeze_dims"}  # tf.raw_ops keyword to the name in the op definition


def encode(tensor):
    if isinstance(tensor, (list, tuple)):
        return [encode(item) for item in tensor]
    if tensor is None:
        return None
    tensor = tf.convert_to_tensor(tensor)
    header = {"dtype": tensor.dtype.name, "shape": tensor.shape.as_list()}
    if tensor.dtype == tf.string:
        return header | {"strings": [base64.b64encode(item).decode() for item in tf.reshape(tensor, [-1]).numpy()]}
    return header | {"base64": base64.b64encode(np.asarray(tensor.numpy()).tobytes()).decode()}


def encode_attr(value):
    if isinstance(value, (list, tuple)):
        return [encode_attr(item) for item in value]
    if isinstance(value, tf.DType):
        return value.name
    return value.item() if isinstance(value, np.generic) else value


def keywords(op):
    """tf.raw_ops lists an op's inputs first and in order, but renames a few: Sum's `reduction_indices` is `axis`."""
    return inspect.signature(getattr(tf.raw_ops, op)).parameters


def call(op, inputs, attrs):
    return getattr(tf.raw_ops, op)(**dict(zip(keywords(op), inputs.values())), **attrs)


class Recorder:
    """Collects the cases of one family. `rng` is the only source of randomness a family may use."""

    def __init__(self, family, seed):
        self.rng = np.random.default_rng([seed, zlib.crc32(family.encode())])
        self.cases = []

    def case(self, op, *, gradient=True, slack=1, **arguments):
        """Record `tf.raw_ops.<op>(**arguments)`. `slack` widens the tolerance for ill-conditioned maths."""
        inputs, attrs = self._split(op, arguments)
        sources = [tensor for tensor in tf.nest.flatten(inputs) if tensor.dtype.is_floating]
        with tf.GradientTape() as tape:
            tape.watch(sources)
            outputs = tf.nest.flatten(call(op, inputs, attrs))
        tolerance = slack * max(TOLERANCE.get(tensor.dtype.name, 0) for tensor in outputs)
        record = self._record(op, inputs, attrs) | {"outputs": encode(outputs), "tolerance": tolerance}
        if gradient and sources and outputs[0].dtype.is_floating:
            upstream = tf.cast(self.rng.standard_normal(outputs[0].shape), outputs[0].dtype)
            expected = {
                name: encode(value)
                for name, value in tape.gradient(outputs[0], self._floating(inputs), upstream).items()
                if all(item is not None for item in tf.nest.flatten(value))
            }
            if expected:
                record["gradient"] = {
                    "upstream": encode(upstream),
                    "expected": expected,
                    "tolerance": tolerance * GRADIENT_SLACK,
                }
        self.cases.append(record)

    def error(self, op, **arguments):
        """Record a call that TensorFlow refuses with InvalidArgument."""
        inputs, attrs = self._split(op, arguments)
        try:
            call(op, inputs, attrs)
        except tf.errors.InvalidArgumentError:
            self.cases.append(self._record(op, inputs, attrs) | {"error": "InvalidArgument"})
        else:
            raise AssertionError(f"{op} accepted {arguments}")

    def _record(self, op, inputs, attrs):
        return {
            "id": f"{op}/{sum(case['op'] == op for case in self.cases)}",
            "op": op,
            "inputs": {name: encode(value) for name, value in inputs.items()},
            "attrs": {ATTR_NAMES.get((op, name), name): encode_attr(value) for name, value in attrs.items()},
        }

    @staticmethod
    def _floating(inputs):
        return {
            name: value
            for name, value in inputs.items()
            if all(item.dtype.is_floating for item in tf.nest.flatten(value))
        }

    @staticmethod
    def _split(op, arguments):
        from tensorflow.python.framework import op_def_registry

        inputs = {}
        for argument, keyword in zip(op_def_registry.get(op).input_arg, keywords(op)):
            value = arguments.pop(keyword)
            is_list = argument.number_attr or argument.type_list_attr
            inputs[argument.name] = [tf.constant(item) for item in value] if is_list else tf.constant(value)
        return inputs, arguments

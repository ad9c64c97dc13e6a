"""What the recorders share. Weights and inputs come from the twin of ../generator.ts, so only answers are stored."""

import math
import re

import keras
import numpy as np
import tensorflow as tf

MODULUS = 2**31 - 1


class Generator:
    """Park and Miller's generator."""

    def __init__(self):
        self.state = 12345

    def states(self, count):
        states = np.empty(count, np.int64)
        for index in range(count):
            states[index] = self.state = self.state * 48271 % MODULUS
        return states

    def floats(self, shape, scale=1.0, offset=0.0):
        values = (self.states(math.prod(shape)) / MODULUS * 2 - 1) * scale + offset
        return values.astype(np.float32).reshape(shape)

    def ids(self, count, limit):
        return (self.states(count) % limit).astype(np.int32)

    def like(self, array, limit):
        """Floats, or ids below `limit`, of the shape and kind of `array`."""
        shape = list(array.shape)
        return self.floats(shape) if array.dtype.kind == "f" else self.ids(array.size, limit).reshape(shape)

    def set_weights(self, layer):
        for weight in layer.weights:
            shape = tuple(weight.shape)
            if weight.name == "kernel":
                weight.assign(self.floats(shape, math.sqrt(3 / math.prod(shape[:-1]))))
            else:
                weight.assign(self.floats(shape, 0.1, 1.0 if weight.name in ("gamma", "moving_variance") else 0.0))

    def make(self, spec):
        """Replaces each {"$kind": arguments} in `spec` by the tensor or layer that it describes."""
        if isinstance(spec, list):
            return [self.make(each) for each in spec]
        if not isinstance(spec, dict):
            return spec
        match list(spec.items()):
            case [("$floats", arguments)]:
                return tf.constant(self.floats(*arguments))
            case [("$ids", [shape, limit])]:
                return tf.constant(self.ids(math.prod(shape), limit).reshape(shape))
            case [("$oneHot", [shape, limit])]:
                return tf.one_hot(self.make(ids(shape, limit)), limit)
            case [("$bits", shape)]:
                return self.make(ids(shape, 3)) > 0
            case [("$values", [values, dtype])]:
                return tf.constant(values, dtype)
            case [("$masked", [values, mask])]:
                tensor = self.make(values)
                keras.src.backend.set_keras_mask(tensor, self.make(mask))
                return tensor
            case [("$layer", [name, args, options])]:
                return construct(keras.layers, name, self.make(options), self.make(args))
        return {key: self.make(value) for key, value in spec.items()}


def floats(shape, scale=1.0, offset=0.0):
    return {"$floats": [shape, scale, offset]}


def ids(shape, limit):
    return {"$ids": [shape, limit]}


def one_hot(shape, limit):
    return {"$oneHot": [shape, limit]}


def bits(shape):
    return {"$bits": shape}


def values(nested, dtype="float32"):
    return {"$values": [nested, dtype]}


def masked(tensor, mask):
    return {"$masked": [tensor, mask]}


def layer(name, *args, **options):
    return {"$layer": [name, list(args), options]}


def snake_case(options):
    return {re.sub(r"([A-Z]|(?<!^l)\d)", r"_\1", key).lower(): value for key, value in options.items()}


def construct(module, name, options, args=()):
    return getattr(module, name)(*args, **snake_case(options))


def flat(tensor):
    array = np.asarray(tensor).ravel()
    if array.dtype.kind in "OS":
        return [value.decode() for value in array]
    return [float(f"{value:.7g}") if array.dtype.kind == "f" else int(value) for value in array]


def plain_config(configured):
    """The entries of a config that are set and are plain data, with keys in camelCase."""
    config = {key: value for key, value in configured.get_config().items() if key != "trainable"}
    config = {key: flat(value) if tf.is_tensor(value) else value for key, value in config.items()}
    return {
        re.sub(r"_(.)", lambda match: match[1].upper(), key): value
        for key, value in config.items()
        if value is not None and not any(isinstance(each, dict) for each in (value if type(value) is list else [value]))
    }

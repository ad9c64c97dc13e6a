"""Records the answers of Keras 3 that the tests compare with, as JSON files beside this script.

usage: python record.py    (needs the packages of bench/peers/requirements.txt)

Weights and inputs come from the generator in ../generator.ts, so that only answers are stored.
"""

import json
import math
import re
import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[3] / "bench" / "peers"))
sys.dont_write_bytecode = True

from keras_models import WORKLOADS  # noqa: E402

MODULUS = 2**31 - 1
IMAGES = [2, 5, 4, 2]
SEQUENCES, VOLUMES = [2, 5, 2], [1, 3, 3, 3, 2]
RANKS = {"1D": SEQUENCES, "2D": [1, 3, 3, 2], "3D": VOLUMES}
POOLS = ("MaxPooling", "AveragePooling")
RANKED = "GlobalMaxPooling GlobalAveragePooling ZeroPadding Cropping UpSampling"
MERGES = "Subtract Multiply Average Maximum Minimum Concatenate"
FIRST = {"dataFormat": "channels_first"}
ACTIVATIONS = "elu exponential gelu leaky_relu linear log_softmax relu relu6 selu sigmoid silu softmax softplus tanh"

# Class, required arguments, options, input shapes, and whether it is training.
LAYERS = [
    ("Dense", [3], {}, [[2, 4]], False),
    ("Dense", [3], {"activation": "tanh", "useBias": False}, [[2, 3, 4]], False),
    ("Conv2D", [3, 3], {"activation": "relu"}, [IMAGES], False),
    ("Conv2D", [2, [3, 2]], {"strides": 2, "padding": "same", "useBias": False}, [IMAGES], False),
    ("Conv2D", [2, 2], {"dilationRate": [2, 1]}, [IMAGES], False),
    ("Conv2D", [4, 3], {"groups": 2}, [IMAGES], False),
    # Where the output is as wide as it has filters, Keras adds the bias along the width.
    ("Conv2D", [4, 2], FIRST, [[1, 3, 4, 3]], False),
    ("MaxPooling2D", [], {}, [IMAGES], False),
    ("MaxPooling2D", [], {"poolSize": 3, "strides": [2, 1], "padding": "same"}, [IMAGES], False),
    ("AveragePooling2D", [], {"poolSize": 2}, [IMAGES], False),
    ("AveragePooling2D", [], {"poolSize": 3, "strides": 2, "padding": "same"}, [IMAGES], False),
    ("GlobalAveragePooling2D", [], {}, [IMAGES], False),
    ("GlobalAveragePooling2D", [], FIRST, [[1, 3, 2, 2]], False),
    ("GlobalMaxPooling2D", [], {"keepdims": True}, [IMAGES], False),
    ("Flatten", [], {}, [[2, 3, 2]], False),
    ("Flatten", [], FIRST, [[2, 3, 2]], False),
    ("Reshape", [[-1, 2]], {}, [[2, 6]], False),
    ("Dropout", [0.5], {}, [[2, 3]], False),
    ("BatchNormalization", [], {}, [[2, 2, 2, 3]], True),
    ("BatchNormalization", [], {}, [[4, 3]], False),
    ("BatchNormalization", [], {"axis": 1, "momentum": 0.5, "scale": False}, [[2, 3, 4]], True),
    ("BatchNormalization", [], {"axis": 1, "epsilon": 0.1, "center": False}, [[2, 3, 4]], False),
    ("BatchNormalization", [], {"trainable": False}, [[4, 3]], True),
    ("ReLU", [], {}, [[2, 4]], False),
    ("ReLU", [], {"maxValue": 0.6, "negativeSlope": 0.1, "threshold": 0.2}, [[3, 6]], False),
    ("Softmax", [], {}, [[2, 4]], False),
    ("Softmax", [], {"axis": 1}, [[2, 3, 2]], False),
    ("Add", [], {}, [[2, 3], [2, 3], [2, 1]], False),
    ("Add", [], {}, [[2, 2, 3], [2, 3]], False),
    ("Rescaling", [0.5], {"offset": -1}, [[2, 3]], False),
    ("Conv1D", [3, 2], {"strides": 2, "padding": "same"}, [SEQUENCES], False),
    ("Conv1D", [3, 3], {"dilationRate": 2, "padding": "causal"}, [SEQUENCES], False),
    ("Conv3D", [2, [2, 1, 2]], {"activation": "tanh"}, [VOLUMES], False),
    ("Conv1DTranspose", [3, 2], {"strides": 3}, [SEQUENCES], False),
    ("Conv1DTranspose", [3, 3], {"strides": 2, "outputPadding": 1}, [SEQUENCES], False),
    ("Conv2DTranspose", [1, 3], {"strides": 2, "padding": "same"}, [IMAGES], False),
    ("Conv2DTranspose", [1, 3], {"strides": 2, "padding": "same", "outputPadding": [0, 1]}, [IMAGES], False),
    ("Conv2DTranspose", [1, [3, 2]], {"strides": [2, 1]}, [IMAGES], False),
    ("Conv3DTranspose", [1, 2], {}, [VOLUMES], False),
    ("DepthwiseConv1D", [3], {"strides": 2, "depthMultiplier": 2}, [SEQUENCES], False),
    ("DepthwiseConv2D", [2], {"padding": "same", "activation": "relu"}, [IMAGES], False),
    ("SeparableConv1D", [3, 2], {"padding": "same"}, [SEQUENCES], False),
    ("SeparableConv2D", [3, 2], {"strides": 2, "depthMultiplier": 2}, [IMAGES], False),
    *[(f"{kind}{rank}", [], {"poolSize": 2}, [shape], False) for kind in POOLS for rank, shape in RANKS.items()],
    *[(f"{kind}{rank}", [], {}, [shape], False) for kind in RANKED.split() for rank, shape in RANKS.items()],
    ("ZeroPadding1D", [], {"padding": [2, 0]}, [SEQUENCES], False),
    ("ZeroPadding2D", [], {"padding": [[0, 1], [2, 0]], **FIRST}, [[1, 2, 2, 3]], False),
    ("Cropping2D", [], {"cropping": [[1, 0], [0, 2]]}, [IMAGES], False),
    ("Cropping2D", [], {"cropping": [2, 1]}, [IMAGES], False),
    ("UpSampling2D", [], {"size": [2, 3], "interpolation": "bilinear"}, [[1, 2, 3, 2]], False),
    ("Permute", [[2, 3, 1]], {}, [IMAGES], False),
    ("RepeatVector", [3], {}, [[2, 2]], False),
    *[(name, [], {}, [[2, 3], [2, 3]], False) for name in MERGES.split()],
    ("Concatenate", [], {"axis": 1}, [[2, 1, 2], [2, 3, 2]], False),
    ("Dot", [1], {"normalize": True}, [[2, 3], [2, 3]], False),
    ("Dot", [[1, 2]], {}, [[2, 3, 2], [2, 4, 3]], False),
    ("LayerNormalization", [], {}, [[2, 3, 4]], False),
    ("LayerNormalization", [], {"axis": [1, 3], "center": False, "epsilon": 0.1}, [IMAGES], False),
    ("GroupNormalization", [], {"groups": 2}, [[2, 3, 4]], False),
    ("GroupNormalization", [], {"groups": -1, "axis": 1, "scale": False}, [[2, 3, 4]], False),
    ("RMSNormalization", [], {}, [[2, 3, 4]], False),
    ("UnitNormalization", [], {"axis": [1, 2]}, [[2, 3, 4]], False),
    ("LeakyReLU", [], {}, [[2, 4]], False),
    ("ELU", [], {"alpha": 0.5}, [[2, 4]], False),
    ("PReLU", [], {"sharedAxes": [1]}, [[2, 3, 4]], False),
    ("Identity", [], {}, [[2, 4]], False),
    *[("Activation", [name], {}, [[2, 4]], False) for name in ACTIVATIONS.split()],
]

# Class, options, the kind of labels, and how scores become predictions. `scaled` is a plain tensor from 0 to 1.
LOSSES = [
    ("SparseCategoricalCrossentropy", {"fromLogits": True}, "ids", "linear"),
    ("SparseCategoricalCrossentropy", {}, "ids", "softmax"),
    ("SparseCategoricalCrossentropy", {"reduction": "none"}, "ids", "scaled"),
    ("CategoricalCrossentropy", {"fromLogits": True, "labelSmoothing": 0.1}, "oneHot", "linear"),
    ("CategoricalCrossentropy", {}, "oneHot", "softmax"),
    ("CategoricalCrossentropy", {"reduction": "sum"}, "oneHot", "scaled"),
    ("BinaryCrossentropy", {"fromLogits": True, "labelSmoothing": 0.2}, "oneHot", "linear"),
    ("BinaryCrossentropy", {}, "oneHot", "sigmoid"),
    ("BinaryCrossentropy", {}, "oneHot", "scaled"),
    ("MeanSquaredError", {}, "oneHot", "linear"),
    ("MeanAbsoluteError", {}, "oneHot", "linear"),
    ("Huber", {"delta": 10.0}, "oneHot", "linear"),
    *[(name, {}, "oneHot", "linear") for name in ("LogCosh", "CosineSimilarity", "Hinge", "SquaredHinge")],
    *[(name, {}, "oneHot", "scaled") for name in ("MeanSquaredLogarithmicError", "Poisson", "KLDivergence")],
    *[(name, {}, "oneHot", "scaled") for name in ("MeanAbsolutePercentageError", "CategoricalHinge")],
]

METRICS = [
    ("SparseCategoricalAccuracy", {}, "ids"),
    ("CategoricalAccuracy", {}, "oneHot"),
    ("BinaryAccuracy", {}, "oneHot"),
    ("BinaryAccuracy", {"threshold": 0.8}, "oneHot"),
]

ADAPTIVE = "AdamW Adamax Nadam Lamb Lion RMSprop Adadelta Adagrad Ftrl Adafactor"
FTRL_STRENGTHS = {f"{kind}RegularizationStrength": 0.2 for kind in ("l1", "l2", "l2Shrinkage")}
OPTIMIZERS = [
    ("SGD", {}),
    ("SGD", {"learningRate": 0.1, "momentum": 0.9}),
    ("SGD", {"learningRate": 0.1, "momentum": 0.9, "nesterov": True}),
    ("Adam", {}),
    ("Adam", {"learningRate": 0.1, "beta1": 0.8, "beta2": 0.5, "epsilon": 0.01}),
    ("Adam", {"learningRate": 0.1, "beta2": 0.5, "amsgrad": True}),
    *[(name, {"learningRate": 0.1}) for name in ADAPTIVE.split()],
    ("RMSprop", {"learningRate": 0.1, "rho": 0.7, "momentum": 0.5, "centered": True}),
    ("Adadelta", {"learningRate": 1.0, "rho": 0.5, "epsilon": 0.01}),
    ("Adafactor", {"learningRate": 0.6, "epsilon2": 0.9, "clipThreshold": 0.5}),
    ("Ftrl", {"learningRate": 0.1, "learningRatePower": -0.7, "beta": 0.3, **FTRL_STRENGTHS}),
    ("SGD", {"learningRate": 0.1, "weightDecay": 0.5, "clipvalue": 0.3}),
    ("SGD", {"learningRate": 0.1, "clipnorm": 1.0}),
    ("SGD", {"learningRate": 0.1, "globalClipnorm": 1.4}),
    ("Adam", {"learningRate": 0.1, "gradientAccumulationSteps": 2, "weightDecay": 0.1, "clipnorm": 0.5}),
    ("SGD", {"learningRate": 0.1, "useEma": True, "emaMomentum": 0.6, "emaOverwriteFrequency": 3}),
]

SCHEDULES = [
    ("ExponentialDecay", [0.9, 4, 0.5], {}),
    ("ExponentialDecay", [0.9, 4, 0.5], {"staircase": True}),
    ("InverseTimeDecay", [0.9, 4, 0.5], {}),
    ("PolynomialDecay", [0.9, 7], {"power": 2.0}),
    ("PolynomialDecay", [0.9, 7], {"endLearningRate": 0.1, "cycle": True}),
    ("PiecewiseConstantDecay", [[3, 8], [0.9, 0.5, 0.1]], {}),
    ("CosineDecay", [0.9, 12], {"alpha": 0.1}),
    ("CosineDecay", [0.1, 9], {"warmupTarget": 0.9, "warmupSteps": 4}),
    ("CosineDecayRestarts", [0.9, 3], {"mMul": 0.5, "alpha": 0.1}),
    ("CosineDecayRestarts", [0.9, 5], {"tMul": 1.0}),
]

# What each callback is told that the loss was, epoch by epoch.
FIGURES = [5, 4, 4.2, 3.95, 4.1, 4.3, 2, 2.5, 2.4, 2.3, 2.2, 2.1]
CALLBACKS = [
    ("EarlyStopping", {}),
    ("EarlyStopping", {"patience": 2}),
    ("EarlyStopping", {"patience": 2, "minDelta": 0.1, "restoreBestWeights": True}),
    ("EarlyStopping", {"patience": 3, "baseline": 3}),
    ("EarlyStopping", {"patience": 2, "mode": "max", "startFromEpoch": 3, "restoreBestWeights": True}),
    ("ReduceLROnPlateau", {"patience": 2, "factor": 0.5}),
    ("ReduceLROnPlateau", {"patience": 1, "cooldown": 2, "minLr": 0.002}),
]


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

    def set_weights(self, layer):
        for weight in layer.weights:
            shape = tuple(weight.shape)
            if weight.name == "kernel":
                weight.assign(self.floats(shape, math.sqrt(3 / math.prod(shape[:-1]))))
            else:
                weight.assign(self.floats(shape, 0.1, 1.0 if weight.name in ("gamma", "moving_variance") else 0.0))


def construct(module, name, options, args=()):
    snake_case = {re.sub(r"([A-Z]|(?<!^l)\d)", r"_\1", key).lower(): value for key, value in options.items()}
    return getattr(module, name)(*args, **snake_case)


def flat(tensor):
    return [float(f"{value:.7g}") for value in np.asarray(tensor).ravel()]


def record_layer(name, args, options, shapes, training):
    generator = Generator()
    layer = construct(keras.layers, name, options, args)
    inputs = [tf.constant(generator.floats(shape)) for shape in shapes]
    given = inputs if len(inputs) > 1 else inputs[0]
    layer(given)
    generator.set_weights(layer)
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        output = layer(given, training=training)
    upstream = tf.constant(generator.floats(output.shape))
    gradients = tape.gradient(output, inputs + layer.trainable_weights, upstream)
    return {
        **{"name": name, "args": args, "options": options, "shapes": shapes, "training": training},
        "outputShape": list(output.shape),
        "output": flat(output),
        "gradients": [flat(gradient) for gradient in gradients],
        "statistics": [flat(weight) for weight in layer.non_trainable_weights],
    }


def labels_of(generator, count, kind):
    ids = generator.ids(count, 3)
    return ids if kind == "ids" else np.eye(3, dtype=np.float32)[ids]


def record_loss(name, options, kind, activation):
    generator = Generator()
    # Scores this large saturate a softmax or sigmoid, so only a loss that takes their logits agrees.
    scores, labels = tf.constant(generator.floats([6, 3], 30)), labels_of(generator, 6, kind)
    with tf.GradientTape() as tape:
        tape.watch(scores)
        predictions = scores / 64 + 0.5 if activation == "scaled" else keras.activations.get(activation)(scores)
        loss = construct(keras.losses, name, options)(labels, predictions)
    case = {"name": name, "options": options, "labels": kind, "activation": activation}
    return {**case, "loss": flat(loss), "gradient": flat(tape.gradient(loss, scores))}


def record_metric(name, options, kind):
    generator = Generator()
    metric = construct(keras.metrics, name, options)
    for count in (16, 5):
        metric.update_state(labels_of(generator, count, kind), generator.floats([count, 3], 0.5, 0.5))
    return {"name": name, "options": options, "labels": kind, "result": flat(metric.result())}


def record_optimizer(name, options):
    generator = Generator()
    optimizer = construct(keras.optimizers, name, options)
    variables = [keras.Variable(generator.floats(shape)) for shape in ([2, 2], [3])]
    for _ in range(5):
        optimizer.apply([tf.constant(generator.floats(variable.shape)) for variable in variables], variables)
    state = [flat(variable) for variable in variables + optimizer.variables]
    return {"name": name, "options": options, "state": state}


def record_schedule(name, args, options):
    schedule = construct(keras.optimizers.schedules, name, options, args)
    return {"name": name, "args": args, "options": options, "rates": flat([schedule(step) for step in range(23)])}


def record_callback(name, options):
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")])
    model.compile(keras.optimizers.SGD(0.1), "mse")
    script = keras.callbacks.LambdaCallback(on_epoch_end=lambda epoch, logs: logs.update(val_loss=FIGURES[epoch]))
    callbacks = [script, construct(keras.callbacks, name, options)]
    history = model.fit(np.ones((1, 1)), np.ones((1, 1)), epochs=len(FIGURES), callbacks=callbacks, verbose=0).history
    return {
        **{"name": name, "options": options, "figures": FIGURES, "weight": flat(model.weights[0])},
        "history": {key: flat(values) for key, values in history.items()},
    }


def record_workload(name):
    generator = Generator()
    model, inputs, labels, optimizer = WORKLOADS[name]()
    for layer in model.layers:
        if isinstance(layer, keras.layers.Dropout):
            layer.rate = 0.0
    generator.set_weights(model)
    inputs, labels = generator.floats(inputs.shape), generator.ids(len(labels), 10)
    model.compile(optimizer, keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    losses = flat([model.train_on_batch(inputs, labels) for _ in range(5)])
    return {"name": name, "parameters": model.count_params(), "losses": losses}


def record_fit():
    """A shared layer, two inputs and two outputs, with a last batch that is short."""
    generator = Generator()
    left, right = keras.Input((4,)), keras.Input((4,))
    shared = keras.layers.Dense(5, "tanh")
    hidden = keras.layers.BatchNormalization()(keras.layers.Add()([shared(left), shared(right)]))
    kind, size = keras.layers.Dense(3, "softmax", name="kind"), keras.layers.Dense(1, name="size")
    model = keras.Model([left, right], [kind(hidden), size(hidden)])
    generator.set_weights(model)
    inputs = [generator.floats([30, 4]), generator.floats([30, 4])]
    labels = [generator.ids(30, 3), generator.floats([30])]
    loss, metrics = ["sparse_categorical_crossentropy", "mse"], [["accuracy"], ["mae"]]
    model.compile("sgd", loss, loss_weights=[1, 0.5], metrics=metrics)
    history = model.fit(inputs, labels, batch_size=10, epochs=3, shuffle=False, validation_split=0.2, verbose=0)
    return {key: flat(values) for key, values in history.history.items()}


def write(name, cases):
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    (HERE / f"{name}.json").write_text(f"[\n{lines}\n]\n")


write("layers", [record_layer(*case) for case in LAYERS])
write("losses", [record_loss(*case) for case in LOSSES])
write("metrics", [record_metric(*case) for case in METRICS])
write("optimizers", [record_optimizer(*case) for case in OPTIMIZERS])
write("schedules", [record_schedule(*case) for case in SCHEDULES])
write("callbacks", [record_callback(*case) for case in CALLBACKS])
write("fit", [record_fit()])
write("workloads", [record_workload(name) for name in ("mlp", "cnn", "resnet20")])

"""Optimizers, schedules, callbacks and whole training runs."""

import keras
import numpy as np
import tensorflow as tf
from common import Generator, construct, flat
from keras_models import WORKLOADS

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
    inputs, labels = generator.like(inputs, 256), generator.like(labels, min(model.outputs[0].shape[-1], 10))
    # Keras squares the rows of a sparse gradient before it adds up those of one id, which no other backend does.
    apply = optimizer.apply
    optimizer.apply = lambda gradients, variables: apply(list(map(tf.convert_to_tensor, gradients)), variables)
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


def record():
    return {
        "optimizers": [record_optimizer(*case) for case in OPTIMIZERS],
        "schedules": [record_schedule(*case) for case in SCHEDULES],
        "callbacks": [record_callback(*case) for case in CALLBACKS],
        "fit": [record_fit()],
        "workloads": [record_workload(name) for name in ("mlp", "cnn", "resnet20", "lstm", "gpt")],
    }

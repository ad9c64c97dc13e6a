"""Saves small models with Keras 3 into from-keras/, with their predictions and the losses of further training.

usage: python record.py    (needs the packages of bench/peers/requirements.txt)
"""

import gzip
import json
import tempfile
import zipfile
from pathlib import Path

import keras
import numpy as np
from keras import constraints, layers, ops, optimizers, regularizers

FOLDER = Path(__file__).resolve().parent / "from-keras"
BATCH = 6
random = np.random.default_rng(0)


def floats(*shape):
    return random.normal(size=(BATCH, *shape)).round(2).astype("float32")


def ids(limit, *shape):
    return random.integers(limit, size=(BATCH, *shape)).astype("int32")


def padded_ids():
    return ids(8, 5).clip(1) * (np.arange(5) < random.integers(1, 6, size=(BATCH, 1))).astype("int32")


def convnet():
    model = keras.Sequential(
        [
            keras.Input((6, 6, 2)),
            layers.Conv2D(3, 3, kernel_regularizer=regularizers.L1L2(0.01, 0.02), use_bias=False),
            layers.BatchNormalization(),
            layers.ReLU(),
            layers.DepthwiseConv2D(2, depthwise_constraint=constraints.UnitNorm([0, 1])),
            layers.Flatten(),
            layers.Dense(4, kernel_constraint=constraints.MaxNorm(0.5), activity_regularizer="l2"),
            layers.Dense(4, kernel_regularizer=regularizers.OrthogonalRegularizer(0.1), bias_constraint="non_neg"),
            layers.ActivityRegularization(l1=0.01),
            layers.Dense(3, "softmax", kernel_constraint=constraints.MinMaxNorm(0.2, 0.6, 0.5)),
        ]
    )
    schedule = optimizers.schedules.CosineDecay(0.05, 10)
    model.compile(optimizers.AdamW(schedule), "sparse_categorical_crossentropy", weighted_metrics=["accuracy"])
    return model, [floats(6, 6, 2)], [ids(3)]


def branches():
    """Nested, shared and frozen layers, ops between layers, and two outputs."""
    left, right, inner = keras.Input((4,), name="left"), keras.Input((4,), name="right"), keras.Input((4,))
    frozen = layers.Dense(4, trainable=False)
    tower = keras.Model(inner, layers.BatchNormalization()(frozen(layers.Dense(4, "tanh")(inner))))
    head = keras.Sequential([keras.Input((4,)), layers.Dense(2)], name="head")
    mixed = tower(left) * 2.0 - ops.mean(tower(right)[:, ::-1], axis=1, keepdims=True)
    model = keras.Model([left, right], [head(mixed), layers.Dense(1, name="size")(ops.concatenate([mixed, left], 1))])
    losses = [keras.losses.LogCosh(), "mse"]
    model.compile(optimizers.RMSprop(0.01, momentum=0.5), losses, [1, 0.5], metrics=[["mae"], ["mae"]])
    return model, [floats(4), floats(4)], [floats(2), floats(1)]


def masked():
    """Each layer that treats padding in a way of its own."""
    first, second = keras.Input((None,), dtype="int32"), keras.Input((None,), dtype="int32")
    embed = layers.Embedding(8, 3, mask_zero=True)
    a, b = layers.BatchNormalization()(embed(first)), embed(second)
    merged = [merge([a, b]) for merge in (layers.Add(), layers.Multiply(), layers.Maximum(), layers.Concatenate())]
    pooled = layers.Concatenate()([layers.GlobalAveragePooling1D()(x) for x in merged])
    model = keras.Model([first, second], layers.Dense(1, "sigmoid")(pooled))
    model.compile(optimizers.SGD(0.1, momentum=0.9), "binary_crossentropy", metrics=[keras.metrics.AUC(name="auc")])
    return model, [padded_ids(), padded_ids()], [ids(2, 1)]


def tagger():
    """Masks reach attention, both directions of a recurrence, and the loss."""
    tokens = keras.Input((None,), dtype="int32")
    x = layers.Embedding(8, 4, mask_zero=True)(tokens)
    x = layers.LayerNormalization()(layers.MultiHeadAttention(2, 2)(x, x, use_causal_mask=True))
    x = layers.Bidirectional(layers.GRU(2, return_sequences=True))(x)
    _, *state = layers.LSTM(3, return_state=True)(x)
    x = layers.LSTM(3, return_sequences=True)(x, initial_state=state)
    model = keras.Model(tokens, layers.TimeDistributed(layers.Dense(3, "softmax"))(x))
    model.compile(optimizers.SGD(0.1), "sparse_categorical_crossentropy", metrics=["accuracy"])
    return model, [padded_ids()], [ids(3, 5)]


def half():
    """The first steps overflow, so that the loss scale has moved by the time it is saved."""
    hidden = [layers.Dense(4, "tanh", dtype="mixed_float16"), layers.LayerNormalization(dtype="mixed_float16")]
    model = keras.Sequential([keras.Input((3,)), *hidden, layers.Dense(1)])
    model.compile(optimizers.LossScaleOptimizer(optimizers.Adam(0.01), 2.0**19, 2), "mse")
    return model, [floats(3)], [floats(1)]


def describe(array):
    return {"dtype": array.dtype.name, "shape": array.shape, "values": [float(f"{x:.7g}") for x in array.ravel()]}


def save(model, name):
    """Compressed, since an HDF5 file is mostly padding."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        model.save(path)
        if name.endswith(".h5"):
            (FOLDER / f"{name}.gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))
            return
        with zipfile.ZipFile(path) as stored, zipfile.ZipFile(FOLDER / name, "w", zipfile.ZIP_DEFLATED) as packed:
            for member in stored.namelist():
                packed.writestr(member, stored.read(member))


def record(build, extensions):
    keras.utils.set_random_seed(0)
    model, inputs, labels = build()
    x, y = (each[0] if len(each) == 1 else each for each in (inputs, labels))
    weights = np.abs(floats(5) if build is tagger else floats())

    def step():
        model.reset_metrics()
        return model.train_on_batch(x, y, weights if len(labels) == 1 else [weights, weights], return_dict=True)

    for _ in range(2):
        step()
    files = [build.__name__ + extension for extension in extensions]
    for name in files:
        save(model, name)
    outputs = keras.tree.flatten(model.predict(x, verbose=0))
    tensors = {"inputs": inputs, "labels": labels, "sampleWeight": [weights], "outputs": outputs}
    logs = [{name: float(value) for name, value in step().items()} for _ in range(4)]
    return {"files": files, **{name: [describe(x) for x in each] for name, each in tensors.items()}, "logs": logs}


BOTH = [".keras", ".h5"]
MODELS = [(convnet, BOTH), (branches, BOTH), (masked, [".keras"]), (tagger, BOTH), (half, [".keras"])]
lines = ",\n".join(json.dumps(record(*model), separators=(",", ":")) for model in MODELS)
(FOLDER / "answers.json").write_text(f"[\n{lines}\n]\n")

"""The eight reference workloads as Keras 3 models. They define the work that every framework is timed on."""

import keras
import numpy as np
from keras import layers

rng = np.random.default_rng(0)


def floats(*shape):
    return rng.standard_normal(shape, dtype=np.float32)


def ints(limit, *shape):
    return rng.integers(0, limit, shape, dtype=np.int32)


def mlp():
    model = keras.Sequential(
        [keras.Input((784,)), layers.Dense(256, "relu"), layers.Dense(128, "relu"), layers.Dense(10)]
    )
    return model, floats(128, 784), ints(10, 128), keras.optimizers.Adam()


def cnn():
    model = keras.Sequential(
        [
            keras.Input((28, 28, 1)),
            layers.Conv2D(32, 3, activation="relu"),
            layers.MaxPooling2D(),
            layers.Conv2D(64, 3, activation="relu"),
            layers.MaxPooling2D(),
            layers.Flatten(),
            layers.Dropout(0.5),
            layers.Dense(10),
        ]
    )
    return model, floats(128, 28, 28, 1), ints(10, 128), keras.optimizers.Adam()


def resnet20():
    def conv_bn(x, width, size, stride):
        return layers.BatchNormalization()(layers.Conv2D(width, size, stride, "same", use_bias=False)(x))

    image = keras.Input((32, 32, 3))
    x = layers.ReLU()(conv_bn(image, 16, 3, 1))
    for width, stride in [(16, 1)] * 3 + [(32, 2), (32, 1), (32, 1), (64, 2), (64, 1), (64, 1)]:
        y = conv_bn(layers.ReLU()(conv_bn(x, width, 3, stride)), width, 3, 1)
        x = layers.ReLU()(y + (conv_bn(x, width, 1, stride) if stride > 1 else x))
    model = keras.Model(image, layers.Dense(10)(layers.GlobalAveragePooling2D()(x)))
    return model, floats(64, 32, 32, 3), ints(10, 64), keras.optimizers.SGD(0.01, momentum=0.9)


def lstm():
    model = keras.Sequential(
        [keras.Input((80,), dtype="int32"), layers.Embedding(10000, 128), layers.LSTM(128), layers.Dense(2)]
    )
    return model, ints(10000, 32, 80), ints(2, 32), keras.optimizers.Adam()


def transformer(vocabulary, length, width, heads, depth, causal):
    tokens = keras.Input((length,), dtype="int32")
    x = layers.Embedding(vocabulary, width)(tokens)
    for _ in range(depth):
        y = layers.LayerNormalization()(x)
        x = x + layers.MultiHeadAttention(heads, width // heads)(y, y, use_causal_mask=causal)
        x = x + layers.Dense(width)(layers.Dense(4 * width, "gelu")(layers.LayerNormalization()(x)))
    return tokens, layers.LayerNormalization()(x)


def gpt():
    tokens, x = transformer(256, 128, 128, 4, 4, causal=True)
    return keras.Model(tokens, layers.Dense(256)(x)), ints(256, 16, 128), ints(256, 16, 128), keras.optimizers.AdamW()


def encoder():
    return keras.Model(*transformer(30522, 128, 384, 12, 6, causal=False)), ints(30522, 1, 128), None, None


def mobilenet():
    return keras.applications.MobileNetV2(weights=None), floats(1, 224, 224, 3), None, None


def resnet50():
    return keras.applications.ResNet50(weights=None), floats(1, 224, 224, 3), None, None


WORKLOADS = {f.__name__: f for f in (mlp, cnn, resnet20, lstm, gpt, encoder, mobilenet, resnet50)}

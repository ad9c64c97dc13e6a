"""Workloads unlike the reference ones, with odd widths and other layers. Nothing was tuned to them beforehand."""

import keras
from keras import layers
from keras_models import floats, ints


def wide_mlp():
    blocks = [
        (layers.Dense(width), layers.LayerNormalization(), layers.Activation("silu")) for width in (700, 450, 130)
    ]
    model = keras.Sequential([keras.Input((333,)), *[layer for block in blocks for layer in block], layers.Dense(7)])
    return model, floats(200, 333), ints(7, 200), keras.optimizers.RMSprop()


def unet():
    def block(x, width):
        return layers.Conv2D(width, 3, padding="same", activation="relu")(x)

    image = keras.Input((56, 72, 3))
    top = block(image, 20)
    middle = block(layers.MaxPooling2D()(top), 44)
    bottom = block(layers.AveragePooling2D(2)(middle), 88)
    middle = block(layers.Concatenate()([layers.Conv2DTranspose(44, 2, 2)(bottom), middle]), 44)
    top = block(layers.Concatenate()([layers.UpSampling2D()(middle), top]), 20)
    model = keras.Model(image, layers.Conv2D(5, 1)(top))
    return model, floats(6, 56, 72, 3), ints(5, 6, 56, 72), keras.optimizers.Adam()


def separable():
    x = image = keras.Input((48, 48, 3))
    for width in (24, 56, 104):
        x = layers.Activation("hard_silu")(
            layers.BatchNormalization()(layers.SeparableConv2D(width, 5, padding="same")(x))
        )
        x = layers.MaxPooling2D(3, 2, "same")(x)
    model = keras.Model(image, layers.Dense(13)(layers.GlobalAveragePooling2D()(x)))
    return model, floats(24, 48, 48, 3), ints(13, 24), keras.optimizers.SGD(0.01, momentum=0.9)


def tagger():
    model = keras.Sequential(
        [
            keras.Input((47,), dtype="int32"),
            layers.Embedding(3001, 75, mask_zero=True),
            layers.Conv1D(90, 5, padding="same", activation="relu"),
            layers.Bidirectional(layers.GRU(60, return_sequences=True)),
            layers.Dense(17),
        ]
    )
    return model, ints(3001, 20, 47), ints(17, 20, 47), keras.optimizers.Adam()


def efficientnet():
    return keras.applications.EfficientNetB0(weights=None), floats(1, 224, 224, 3), None, None


def convnext():
    return keras.applications.ConvNeXtTiny(weights=None, input_shape=(160, 160, 3)), floats(1, 160, 160, 3), None, None


def densenet():
    return keras.applications.DenseNet121(weights=None, input_shape=(128, 128, 3)), floats(3, 128, 128, 3), None, None


WORKLOADS = {f.__name__: f for f in (wide_mlp, unet, separable, tagger, efficientnet, convnext, densenet)}

"""Layers that take floats, and have no options when they are called."""

import keras
import tensorflow as tf
from common import Generator, construct, flat

IMAGES = [2, 5, 4, 2]
SEQUENCES, VOLUMES = [2, 5, 2], [1, 3, 3, 3, 2]
RANKS = {"1D": SEQUENCES, "2D": [1, 3, 3, 2], "3D": VOLUMES}
POOLS = ("MaxPooling", "AveragePooling")
RANKED = "GlobalMaxPooling GlobalAveragePooling ZeroPadding Cropping UpSampling"
MERGES = "Subtract Multiply Average Maximum Minimum Concatenate"
FIRST = {"dataFormat": "channels_first"}
ACTIVATIONS = """celu elu exponential gelu glu hard_shrink hard_sigmoid hard_silu hard_tanh leaky_relu linear
log_sigmoid log_softmax mish relu relu6 selu sigmoid silu soft_shrink softmax softplus softsign sparse_plus
sparse_sigmoid squareplus tanh tanh_shrink"""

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
    ("ActivityRegularization", [], {"l1": 0.1}, [[2, 4]], False),
    ("Identity", [], {}, [[2, 4]], False),
    *[("Activation", [name], {}, [[2, 4]], False) for name in ACTIVATIONS.split()],
]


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


def record():
    return {"layers": [record_layer(*case) for case in LAYERS]}

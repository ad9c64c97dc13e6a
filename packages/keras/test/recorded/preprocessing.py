"""Preprocessing layers, and all that a random layer can give where that is only a few things."""

import keras
import numpy as np
from calls import call, record_call
from common import Generator, flat, floats, ids, layer, values

WORDS = values([["tea", "milk", "tea"], ["", "café", "cocoa"], ["milk", "tea", "rum"]], "string")
COLUMN = values([["tea"], ["rum"], ["gin"]], "string")
TEXTS = values(["The cat sat; the DOG didn't!", "", "Émile's  cat\tsat", "a (b) a_b ~"], "string")
NUMBERS = values([[12, 36, 12], [0, -7, 5], [36, 12, 1000]], "int64")
IMAGES, PIXELS = floats([2, 5, 4, 1], 0.5, 0.5), floats([1, 3, 3, 3], 120, 125)
UNIT = {"valueRange": [0, 1]}
MODES = ["int", "one_hot", "multi_hot", "count"]
DRINKS = ["tea", "milk"]

CALLS = [
    call(layer("Normalization"), floats([2, 3]), adapt=floats([9, 3], 5, 2)),
    call(layer("Normalization", axis=None), floats([2, 3]), adapt=floats([9, 3], 5, 2)),
    call(layer("Normalization", axis=[1, 3], invert=True), floats([1, 2, 2, 3]), adapt=floats([4, 2, 2, 3])),
    call(layer("Normalization", mean=[1, 2, 3], variance=[4, 0.5, 1]), floats([2, 3])),
    call(layer("Normalization", mean=1, variance=4), floats([2, 3])),
    *[
        call(
            layer("Discretization", binBoundaries=[-0.5, 0, 0.5], outputMode=mode), values([[-1, 0, 0.1], [0.5, 2, 3]])
        )
        for mode in MODES
    ],
    call(layer("Discretization", numBins=5), floats([8, 4]), adapt=floats([730, 1])),
    call(layer("Discretization", numBins=4, epsilon=0.3), floats([8, 4]), adapt=floats([9, 1])),
    *[call(layer("CategoryEncoding", 4, outputMode=mode), ids([3, 3], 4)) for mode in MODES[1:]],
    call(layer("CategoryEncoding", 4, outputMode="one_hot"), ids([3, 1], 4)),
    call(layer("CategoryEncoding", 4), ids([3], 4)),
    call(layer("CategoryEncoding", 4, outputMode="count"), ids([2, 3], 4), countWeights=floats([2, 3])),
    *[call(layer("Hashing", 7, outputMode=mode), WORDS) for mode in MODES],
    call(layer("Hashing", 1000, maskValue=""), WORDS),
    call(layer("Hashing", 1000, salt=[133, 137]), NUMBERS),
    call(layer("HashedCrossing", 1000), [values(list("abcdefgh"), "string"), ids([8], 50)]),
    call(layer("HashedCrossing", 5, outputMode="one_hot"), [COLUMN, values([[-1], [2], [3]], "int64")]),
    *[call(layer("StringLookup", vocabulary=DRINKS, outputMode=mode, maskToken=""), WORDS) for mode in MODES],
    call(layer("StringLookup", maxTokens=5), WORDS, adapt=WORDS),
    call(layer("StringLookup", vocabulary=DRINKS, numOovIndices=5), WORDS),
    call(layer("StringLookup", vocabulary=DRINKS, numOovIndices=5, salt=[3, 4], maskToken=""), WORDS),
    call(layer("StringLookup", vocabulary=DRINKS, invert=True, maskToken=""), ids([2, 4], 5)),
    call(layer("StringLookup", outputMode="one_hot"), COLUMN, adapt=WORDS),
    call(layer("StringLookup", outputMode="tf_idf", maxTokens=9, padToMaxTokens=True), WORDS, adapt=WORDS),
    call(layer("StringLookup", outputMode="tf_idf", vocabulary=DRINKS, idfWeights=[0.25, 1]), WORDS),
    call(layer("IntegerLookup", maskToken=0), NUMBERS, adapt=NUMBERS),
    call(layer("IntegerLookup", vocabulary=[36, 12], numOovIndices=3), NUMBERS),
    call(layer("IntegerLookup", vocabulary=[36], numOovIndices=3, oovMethod="farmhash", outputMode="count"), NUMBERS),
    call(layer("IntegerLookup", vocabulary=[36, 12], invert=True), ids([2, 4], 4)),
    call(layer("TextVectorization"), TEXTS, adapt=TEXTS),
    call(layer("TextVectorization", maxTokens=6, outputSequenceLength=4), TEXTS, adapt=TEXTS),
    call(layer("TextVectorization", split="character", standardize=None, outputSequenceLength=9), TEXTS, adapt=TEXTS),
    call(layer("TextVectorization", split=None, standardize="lower", outputSequenceLength=4), WORDS, adapt=WORDS),
    call(layer("TextVectorization", vocabulary=DRINKS), COLUMN),
    call(layer("TextVectorization", ngrams=2, outputMode="multi_hot", maxTokens=12), TEXTS, adapt=TEXTS),
    call(layer("TextVectorization", outputMode="tf_idf", standardize="strip_punctuation"), TEXTS, adapt=TEXTS),
    call(layer("MelSpectrogram", fftLength=16, sequenceStride=8, numMelBins=3, topDb=12.0), floats([2, 30])),
    call(
        layer("MelSpectrogram", fftLength=16, sequenceLength=12, numMelBins=2, window="hamming", powerToDb=False),
        floats([1, 20]),
    ),
    *[call(layer("Resizing", 3, 6, interpolation=kind), IMAGES) for kind in ("bilinear", "nearest", "bicubic")],
    call(layer("Resizing", 2, 3, cropToAspectRatio=True, antialias=True), IMAGES),
    call(layer("Resizing", 3, 6, padToAspectRatio=True, fillValue=2.0), IMAGES),
    call(layer("Resizing", 2, 2, dataFormat="channels_first"), floats([2, 3, 4])),
    call(layer("CenterCrop", 2, 3), IMAGES),
    call(layer("CenterCrop", 3, 6), IMAGES),
    call(layer("AutoContrast"), PIXELS),
    call(layer("RandomFlip"), IMAGES, training=False),
    call(layer("Pipeline", [layer("CenterCrop", 2, 2), layer("Dense", 2)]), IMAGES),
]

PICTURE, COLOURS = floats([1, 4, 5, 1], 0.5, 0.5), floats([1, 2, 2, 3], 0.4, 0.5)
# A factor whose range is one number leaves only signs and choices to chance.
DRAWS = [
    *[(layer("RandomFlip", mode=mode), PICTURE) for mode in ("horizontal", "vertical", "horizontal_and_vertical")],
    (layer("RandomCrop", 3, 3), PICTURE),
    *[(layer("RandomRotation", [0.1, 0.1], fillMode=mode), PICTURE) for mode in ("reflect", "wrap", "nearest")],
    (layer("RandomTranslation", [0.3, 0.3], [-0.1, -0.1], fillMode="constant", fillValue=2.0), PICTURE),
    (layer("RandomZoom", [0.4, 0.4], interpolation="nearest"), PICTURE),
    (layer("RandomZoom", [-0.3, -0.3], widthFactor=[0.2, 0.2]), PICTURE),
    (layer("RandomShear", xFactor=[0.3, 0.3], yFactor=[0.1, 0.1]), PICTURE),
    (layer("RandomBrightness", [0.2, 0.2]), PIXELS),
    (layer("RandomContrast", [-0.7, 0.7], **UNIT), COLOURS),
    (layer("RandomSaturation", [0.7, 0.7], **UNIT), COLOURS),
    (layer("RandomHue", [0.3, 0.3], **UNIT), COLOURS),
    (layer("RandomColorDegeneration", [0.6, 0.6], **UNIT), COLOURS),
    (layer("RandomColorJitter", brightnessFactor=[0.1, 0.1], hueFactor=[0.2, 0.2], **UNIT), COLOURS),
    (layer("RandomSharpness", [0.9, 0.9], **UNIT), PICTURE),
    (layer("RandomGrayscale"), COLOURS),
    (layer("RandomInvert", **UNIT), COLOURS),
    (layer("RandomPosterization", [2, 2]), PIXELS),
    (layer("Solarization", **UNIT), COLOURS),
    (layer("Dropout", 0.5), floats([1, 2])),
    (layer("AlphaDropout", 0.4), floats([1, 2])),
    (layer("SpatialDropout1D", 0.5), floats([1, 2, 2])),
    (layer("SpatialDropout2D", 0.5), floats([1, 2, 1, 2])),
    (layer("SpatialDropout3D", 0.5), floats([1, 2, 1, 1, 2])),
    (layer("SimpleRNN", 1, dropout=0.5, recurrentDropout=0.5), floats([1, 3, 1])),
    (layer("LSTM", 1, dropout=0.5), floats([1, 3, 2])),
    (layer("GRU", 1, recurrentDropout=0.5, recurrentInitializer="ones"), floats([1, 2, 1], 2)),
]


def record_draws(spec, inputs):
    generator = Generator()
    made, images = generator.make([spec, inputs])
    made(images)
    generator.set_weights(made)
    outcomes = np.unique([np.asarray(made(images, training=True)).ravel() for _ in range(100)], axis=0)
    return {"layer": spec, "inputs": inputs, "outcomes": [flat(outcome) for outcome in outcomes]}


def record():
    keras.utils.set_random_seed(1)
    return {"preprocessing": [record_call(case) for case in CALLS], "draws": [record_draws(*case) for case in DRAWS]}

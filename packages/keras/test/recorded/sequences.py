"""Embeddings, masks, recurrence, attention and wrappers."""

from calls import call, record_call
from common import bits, floats, ids, layer, masked, values

STEPS, STATE, ROW = floats([2, 4, 2]), floats([2, 3]), floats([2, 2])
# Padding at the start, in the middle and at the end.
REAL = values([[False, True, False, True], [True, True, False, False]], "bool")
PADDED = masked(STEPS, REAL)
QUERY, VALUE = floats([2, 3, 2]), floats([2, 4, 3])
MASKED_QUERY = masked(QUERY, values([[True, True, False], [True, True, True]], "bool"))
ALL = {"returnSequences": True}
STATES = {"returnState": True}
CAUSAL, SCORES = {"useCausalMask": True}, {"returnAttentionScores": True}
FIRST = {"dataFormat": "channels_first"}
KINDS = ["SimpleRNN", "LSTM", "GRU"]
POOLED = {"1D": ([2, 7, 2], 3), "2D": ([1, 5, 4, 2], [3, 2]), "3D": ([1, 3, 5, 3, 1], 2)}

CALLS = [
    call(layer("Embedding", 5, 2), ids([2, 4], 5)),
    call(layer("Embedding", 3, 2, maskZero=True), ids([2, 4], 3)),
    call(layer("ReversibleEmbedding", 5, 2), ids([2, 4], 5)),
    call(layer("ReversibleEmbedding", 5, 2, logitSoftCap=0.1), STEPS, reverse=True),
    call(layer("ReversibleEmbedding", 5, 2, tieWeights=False), STEPS, reverse=True),
    call(layer("Masking", maskValue=2.0), values([[[2, 2], [2, 1]], [[0, 0], [2, 2]]])),
    *[call(layer(kind, 3), STEPS) for kind in KINDS],
    *[call(layer(kind, 3, useBias=False, goBackwards=True, **ALL), STEPS) for kind in KINDS],
    *[call(layer(kind, 3, **ALL, **STATES), PADDED) for kind in KINDS],
    *[
        call(
            layer(
                kind, 3, stateful=True, biasInitializer="zeros", kernelInitializer="ones", recurrentInitializer="ones"
            ),
            STEPS,
        )
        for kind in KINDS
    ],
    call(layer("SimpleRNN", 3, activation="relu", dropout=0.5, recurrentDropout=0.5), STEPS, initialState=[STATE]),
    call(layer("LSTM", 3, **ALL, **STATES), STEPS, initialState=[STATE, STATE], mask=REAL),
    call(layer("LSTM", 3, zeroOutputForMask=True, goBackwards=True, **ALL), PADDED),
    call(layer("LSTM", 3, zeroOutputForMask=True), PADDED),
    call(layer("LSTM", 3, activation="softsign", recurrentActivation="hard_sigmoid"), PADDED),
    call(layer("GRU", 3, resetAfter=False, **ALL), STEPS, initialState=[STATE], mask=REAL),
    call(layer("SimpleRNNCell", 3), ROW, states=[STATE]),
    call(layer("LSTMCell", 3), ROW, states=[STATE, STATE]),
    call(layer("GRUCell", 3), ROW, states=[STATE]),
    call(layer("RNN", layer("GRUCell", 3), **ALL), STEPS),
    call(layer("RNN", [layer("LSTMCell", 2), layer("GRUCell", 3)], **ALL, **STATES), PADDED),
    call(layer("RNN", layer("StackedRNNCells", [layer("SimpleRNNCell", 2), layer("SimpleRNNCell", 3)])), STEPS),
    call(layer("Bidirectional", layer("LSTM", 2, **ALL)), PADDED),
    call(layer("Bidirectional", layer("GRU", 3, **STATES), mergeMode="sum"), STEPS, initialState=[STATE, STATE]),
    *[
        call(layer("Bidirectional", layer("SimpleRNN", 2, **ALL), mergeMode=mode), STEPS)
        for mode in ("ave", "mul", None)
    ],
    call(layer("Bidirectional", layer("SimpleRNN", 2), backwardLayer=layer("GRU", 1, goBackwards=True)), PADDED),
    call(layer("ConvLSTM1D", 2, 2, strides=2, **ALL, **STATES), floats([2, 3, 5, 1])),
    call(layer("ConvLSTM1D", 1, 2, dilationRate=2, **ALL), masked(floats([2, 3, 4, 1]), bits([2, 3]))),
    call(layer("ConvLSTM2D", 1, [2, 3], padding="same", goBackwards=True), floats([1, 3, 3, 3, 2])),
    call(layer("ConvLSTM2D", 1, 2, **FIRST, **ALL), floats([1, 2, 2, 3, 4])),
    call(layer("ConvLSTM3D", 1, 2), floats([1, 2, 3, 3, 2, 1])),
    call(layer("TimeDistributed", layer("Dense", 3)), PADDED),
    call(layer("TimeDistributed", layer("Conv1D", 2, 2)), floats([2, 2, 3, 2])),
    call(layer("SpectralNormalization", layer("Dense", 3), powerIterations=2), ROW, training=True),
    call(layer("SpectralNormalization", layer("Conv1D", 3, 2)), STEPS),
    call(layer("EinsumDense", "ab,bc->ac", 3, biasAxes="c", activation="tanh"), ROW),
    call(layer("EinsumDense", "abc,cde->abde", [None, 2, 3], biasAxes="d"), STEPS),
    call(layer("EinsumDense", "...x,xy->...y", 3, biasAxes="y"), STEPS),
    call(layer("EinsumDense", "ab...,bc->ac...", 3, biasAxes="c"), STEPS),
    call(layer("MultiHeadAttention", 2, 2), [QUERY, VALUE]),
    call(layer("MultiHeadAttention", 2, 2, valueDim=1, outputShape=[2, 2], useBias=False), [QUERY, VALUE, STEPS]),
    call(layer("MultiHeadAttention", 2, 1, useGate=True), [STEPS, STEPS], **CAUSAL),
    call(layer("MultiHeadAttention", 2, 2), [MASKED_QUERY, PADDED]),
    call(layer("MultiHeadAttention", 2, 2), [MASKED_QUERY, PADDED], **CAUSAL, **SCORES),
    call(layer("MultiHeadAttention", 1, 2, slidingWindow=2), [QUERY, VALUE], attentionMask=bits([2, 3, 4]), **SCORES),
    call(layer("MultiHeadAttention", 2, 2), [floats([1, 2, 2, 2]), floats([1, 3, 2, 2])], **SCORES),
    call(layer("MultiHeadAttention", 2, 2, attentionAxes=[2]), [floats([1, 2, 2, 2]), floats([1, 2, 3, 2])], **SCORES),
    call(layer("GroupQueryAttention", 2, 4, 2), [QUERY, STEPS], **CAUSAL),
    call(layer("GroupQueryAttention", 1, 2, 1, useGate=True), [MASKED_QUERY, PADDED, VALUE], **SCORES),
    call(layer("Attention"), [QUERY, VALUE, STEPS]),
    call(layer("Attention", useScale=True), [MASKED_QUERY, PADDED], **SCORES),
    call(layer("Attention", useScale=True, scoreMode="concat"), [STEPS, STEPS], **CAUSAL),
    call(layer("AdditiveAttention"), [MASKED_QUERY, PADDED], **SCORES),
    call(layer("AdditiveAttention", useScale=False), [QUERY, STEPS], **CAUSAL),
    *[
        call(layer(f"Adaptive{kind}Pooling{rank}", size), floats(shape))
        for kind in ("Average", "Max")
        for rank, (shape, size) in POOLED.items()
    ],
    call(layer("AdaptiveAveragePooling2D", 2, **FIRST), floats([1, 2, 3, 4])),
]


def record():
    return {"sequences": [record_call(case) for case in CALLS]}

"""Losses and metrics."""

import keras
import tensorflow as tf
from common import Generator, bits, construct, flat, floats, ids, one_hot, plain_config, values

CLASS_IDS, ONE_HOT, STEP_IDS, STEP_ONE_HOT = ids([6], 3), one_hot([6], 3), ids([2, 4], 3), one_hot([2, 4], 3)
# Scores this large saturate a softmax or sigmoid, so only a loss that takes their logits agrees.
SCORES, MILD, CHANCES = floats([6, 3], 30), floats([6, 3], 2), floats([6, 3], 0.45, 0.5)
STEPS, STEP_CHANCES = floats([2, 4, 3], 2), floats([2, 4, 3], 0.45, 0.5)
WEIGHTS, STEP_WEIGHTS, MASK = floats([6], 1, 1), floats([2, 4], 1, 1), bits([2, 4])
LOGITS = {"fromLogits": True}
OF_SCORES = "MeanSquaredError MeanAbsoluteError Hinge SquaredHinge CosineSimilarity"
OF_CHANCES = "MeanSquaredLogarithmicError Poisson KLDivergence MeanAbsolutePercentageError CategoricalHinge"
REDUCTIONS = ["sum_over_batch_size", "mean", "mean_with_sample_weight", "sum", "none"]


def loss(name, labels, scores, activation="linear", weights=None, mask=None, **options):
    batch = {"labels": labels, "scores": scores, "weights": weights, "mask": mask}
    return {"name": name, "options": options, "activation": activation, "batch": without_none(batch)}


def without_none(entries):
    return {key: value for key, value in entries.items() if value is not None}


LOSSES = [
    loss("SparseCategoricalCrossentropy", CLASS_IDS, SCORES, **LOGITS),
    loss("SparseCategoricalCrossentropy", CLASS_IDS, SCORES, "softmax", WEIGHTS),
    loss("SparseCategoricalCrossentropy", CLASS_IDS, CHANCES, reduction="none"),
    loss("SparseCategoricalCrossentropy", STEP_IDS, STEPS, ignoreClass=1, **LOGITS),
    loss("SparseCategoricalCrossentropy", STEP_IDS, STEPS, "softmax", STEP_WEIGHTS, MASK, ignoreClass=0),
    loss("CategoricalCrossentropy", ONE_HOT, SCORES, labelSmoothing=0.1, **LOGITS),
    loss("CategoricalCrossentropy", ONE_HOT, SCORES, "softmax"),
    loss("CategoricalCrossentropy", ONE_HOT, CHANCES, reduction="sum"),
    loss("CategoricalCrossentropy", STEP_ONE_HOT, STEP_CHANCES, axis=1),
    loss("CategoricalFocalCrossentropy", ONE_HOT, MILD, "softmax"),
    loss("CategoricalFocalCrossentropy", ONE_HOT, MILD, alpha=[0.2, 0.5, 1], gamma=1.5, labelSmoothing=0.1, **LOGITS),
    loss("CategoricalGeneralizedCrossEntropy", CLASS_IDS, MILD, "softmax", q=0.7),
    loss("BinaryCrossentropy", ONE_HOT, SCORES, labelSmoothing=0.2, **LOGITS),
    loss("BinaryCrossentropy", ONE_HOT, SCORES, "sigmoid"),
    loss("BinaryCrossentropy", ONE_HOT, CHANCES, weights=floats([6, 1], 1, 1)),
    loss("BinaryFocalCrossentropy", ONE_HOT, CHANCES),
    loss("BinaryFocalCrossentropy", ONE_HOT, MILD, applyClassBalancing=True, gamma=3.0, labelSmoothing=0.2, **LOGITS),
    loss("Huber", ONE_HOT, SCORES, delta=10.0),
    loss("LogCosh", ONE_HOT, SCORES),
    loss("CosineSimilarity", STEP_CHANCES, STEPS, axis=1),
    *[loss(name, ONE_HOT, SCORES) for name in OF_SCORES.split()],
    *[loss(name, ONE_HOT, CHANCES) for name in OF_CHANCES.split()],
    *[loss("MeanSquaredError", STEPS, STEPS, weights=STEP_WEIGHTS, mask=MASK, reduction=each) for each in REDUCTIONS],
    loss("MeanSquaredError", STEPS, STEPS, mask=MASK),
    loss("MeanSquaredError", ONE_HOT, MILD, weights=0.5),
    loss("Dice", STEP_ONE_HOT, STEP_CHANCES),
    loss("Dice", STEP_ONE_HOT, STEP_CHANCES, axis=[1, 2], reduction="none"),
    loss("Tversky", STEP_ONE_HOT, STEP_CHANCES, alpha=0.3, beta=0.9, axis=1),
    loss("Circle", values([0, 1, 0, 2, 1, 1], "int32"), floats([6, 3], 0.6), gamma=8.0),
    loss("Circle", CLASS_IDS, floats([6, 3], 0.6), gamma=2.0, margin=0.25, removeDiagonal=False),
    loss("CTC", values([[1, 2, 2], [3, 1, 0], [2, 0, 0]], "int32"), floats([3, 6, 4], 2), reduction="none"),
]

ROWS = [20]
LABELS, HOT, FLAGS = ids(ROWS, 3), one_hot(ROWS, 3), ids([20, 3], 2)
GUESSES, NUMBERS, COUNTS = floats([20, 3], 0.5, 0.5), floats([20, 3], 2), floats(ROWS, 1, 1)
OUTCOMES = "TruePositives FalsePositives TrueNegatives FalseNegatives Precision Recall"
POINTS = "PrecisionAtRecall RecallAtPrecision SensitivityAtSpecificity SpecificityAtSensitivity"
ERRORS = f"{OF_SCORES} LogCoshError RootMeanSquaredError PearsonCorrelation ConcordanceCorrelation R2Score"


def metric(name, batch, *args, mask=None, **options):
    return without_none({"name": name, "args": list(args), "options": options, "batch": batch, "mask": mask})


METRICS = [
    metric("Mean", [NUMBERS]),
    metric("Mean", [NUMBERS, COUNTS]),
    metric("Mean", [STEPS, STEP_WEIGHTS]),
    metric("Sum", [NUMBERS]),
    metric("Sum", [NUMBERS, COUNTS]),
    metric("Accuracy", [FLAGS, FLAGS, COUNTS]),
    metric("SparseCategoricalAccuracy", [LABELS, GUESSES]),
    metric("SparseCategoricalAccuracy", [STEP_IDS, STEPS], mask=MASK),
    metric("SparseCategoricalAccuracy", [STEP_IDS, STEPS, STEP_WEIGHTS], mask=MASK),
    metric("CategoricalAccuracy", [HOT, GUESSES, COUNTS]),
    metric("BinaryAccuracy", [HOT, GUESSES]),
    metric("BinaryAccuracy", [HOT, GUESSES], threshold=0.8),
    metric("TopKCategoricalAccuracy", [HOT, GUESSES], k=2),
    metric("SparseTopKCategoricalAccuracy", [STEP_IDS, STEPS, STEP_WEIGHTS], k=2),
    metric("SparseTopKCategoricalAccuracy", [LABELS, ids([20, 3], 4)], k=2, fromSortedIds=True),
    *[metric(name, [FLAGS, GUESSES]) for name in OUTCOMES.split()],
    *[metric(name, [FLAGS, GUESSES, COUNTS], thresholds=[0.7, 0.2]) for name in OUTCOMES.split()],
    metric("Precision", [FLAGS, GUESSES], topK=2),
    metric("Recall", [FLAGS, GUESSES, COUNTS], topK=1, classId=2, thresholds=0.6),
    *[metric(name, [FLAGS, GUESSES, COUNTS], 0.55, numThresholds=9) for name in POINTS.split()],
    metric("PrecisionAtRecall", [FLAGS, NUMBERS], 0.4, classId=1, numThresholds=5),
    metric("AUC", [ids(ROWS, 2), floats([20, 1], 0.5, 0.5)]),
    metric("AUC", [FLAGS, NUMBERS, COUNTS], numThresholds=9, **LOGITS),
    *[
        metric("AUC", [FLAGS, GUESSES], numThresholds=7, curve=curve, summationMethod=method)
        for curve in ("ROC", "PR", "PRGAIN")
        for method in ("interpolation", "minoring", "majoring")
    ],
    metric("AUC", [FLAGS, GUESSES], thresholds=[0.3, 0.8], labelWeights=[1, 2, 4]),
    metric("AUC", [FLAGS, GUESSES, COUNTS], numThresholds=5, multiLabel=True, labelWeights=[1, 2, 4]),
    metric("AUC", [FLAGS, GUESSES], numThresholds=5, multiLabel=True, numLabels=3, curve="PR"),
    metric("F1Score", [HOT, GUESSES]),
    metric("F1Score", [FLAGS, GUESSES, COUNTS], average="micro", threshold=0.4),
    metric("FBetaScore", [HOT, GUESSES], average="macro", beta=2.0),
    metric("FBetaScore", [HOT, GUESSES, COUNTS], average="weighted", beta=0.5),
    metric("IoU", [LABELS, LABELS, LABELS], 3, [0, 2]),
    metric("MeanIoU", [STEP_IDS, STEPS], 3, sparseYPred=False, ignoreClass=1),
    metric("MeanIoU", [LABELS, LABELS, COUNTS], 4, dtype="float32"),
    metric("BinaryIoU", [FLAGS, GUESSES], threshold=0.3, targetClassIds=[1]),
    metric("OneHotIoU", [HOT, GUESSES], 3, [1, 2]),
    metric("OneHotMeanIoU", [HOT, LABELS], 3, sparseYPred=True),
    *[metric(name, [NUMBERS, NUMBERS, COUNTS]) for name in ERRORS.split()],
    *[metric(name, [HOT, GUESSES]) for name in OF_CHANCES.split()],
    metric("R2Score", [NUMBERS, NUMBERS], classAggregation=None),
    metric("R2Score", [NUMBERS, NUMBERS], classAggregation="variance_weighted_average", numRegressors=4),
    metric("BinaryCrossentropy", [FLAGS, NUMBERS], labelSmoothing=0.1, **LOGITS),
    metric("CategoricalCrossentropy", [HOT, GUESSES, COUNTS]),
    metric("SparseCategoricalCrossentropy", [LABELS, GUESSES], ignoreClass=1),
    metric("SparseCategoricalCrossentropy", [LABELS, NUMBERS, COUNTS], ignoreClass=1, **LOGITS),
]


def record_loss(case):
    batch = Generator().make(case["batch"])
    objective = construct(keras.losses, case["name"], case["options"])
    with tf.GradientTape() as tape:
        tape.watch(batch["scores"])
        predictions = keras.activations.get(case["activation"])(batch["scores"])
        keras.src.backend.set_keras_mask(predictions, batch.get("mask"))
        result = objective(batch["labels"], predictions, batch.get("weights"))
    gradient = tape.gradient(result, batch["scores"])
    return {**case, "config": plain_config(objective), "loss": flat(result), "gradient": flat(gradient)}


def record_metric(case):
    keras.utils.clear_session()
    generator = Generator()
    measure = construct(keras.metrics, case["name"], case["options"], case["args"])
    for _ in range(2):
        batch = generator.make(case["batch"])
        if "mask" in case:
            keras.src.backend.set_keras_mask(batch[1], generator.make(case["mask"]))
        measure.update_state(*batch)
    state = [flat(variable) for variable in measure.variables]
    return {**case, "config": plain_config(measure), "result": flat(measure.result()), "state": state}


def record():
    return {"losses": [record_loss(case) for case in LOSSES], "metrics": [record_metric(case) for case in METRICS]}

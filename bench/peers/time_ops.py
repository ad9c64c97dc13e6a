"""Time TensorFlow on op cases. Each line of standard input is a case as JSON, answered with a line of timings."""

import itertools
import json
import math
import os
import statistics
import sys
import time
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402

MINIMUM_SAMPLES = 5
SAMPLE_SECONDS = 1e-3
# TensorFlow's idle threads spin for a while, and would take the cores from whatever is timed next.
SETTLE_SECONDS = 0.05


def load(dtype, shape, path, lengths=None):
    data = Path(path).read_bytes()
    if lengths is None:
        return tf.constant(np.frombuffer(data, tf.as_dtype(dtype).as_numpy_dtype).reshape(shape))
    bounds = itertools.pairwise(itertools.accumulate(lengths, initial=0))
    return tf.constant([data[start:end] for start, end in bounds], tf.string, shape)


def median_microseconds(call, seconds):
    def time_batch(calls):
        start = time.perf_counter()
        for _ in range(calls):
            call()
        return time.perf_counter() - start

    time_batch(2)
    calls = math.ceil(SAMPLE_SECONDS / max(time_batch(1), 1e-6))
    samples = []
    end = time.perf_counter() + seconds
    while len(samples) < MINIMUM_SAMPLES or time.perf_counter() < end:
        samples.append(time_batch(calls) / calls)
    return statistics.median(samples) * 1e6


def time_case(expression, inputs, size, seconds, prelude=""):
    tensors = [load(**description) for description in inputs.values()]
    scope = {"tf": tf, "by": lambda small, large: large if size == "large" else small}
    scope.update(zip(inputs, tensors, strict=True))
    exec(prelude, scope)
    eager = eval(f"lambda {', '.join(inputs)}: {expression}", scope)
    traced = tf.function(eager, autograph=False)
    return {
        "eager": median_microseconds(lambda: eager(*tensors), seconds),
        "traced": median_microseconds(lambda: traced(*tensors), seconds),
    }


def time_program(setup, seconds):
    """`setup` is a program that defines `call`."""
    scope = {"tf": tf, "np": np}
    exec(setup, scope)
    return median_microseconds(scope["call"], seconds)


for line in sys.stdin:
    request = json.loads(line)
    timings = (time_program if "setup" in request else time_case)(**request)
    time.sleep(SETTLE_SECONDS)
    print(json.dumps(timings), flush=True)

"""Time TensorFlow on saved models. Each line of standard input names a case, and is answered with a line of timings."""

import base64
import gzip
import json
import os
import statistics
import sys
import time
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import keras  # noqa: E402
import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402

MINIMUM_SAMPLES = 5
# TensorFlow's idle threads spin for a while, and would take the cores from whatever is timed next.
SETTLE_SECONDS = 0.05


def tensor(recorded):
    if "strings" in recorded:
        return tf.constant([base64.b64decode(text) for text in recorded["strings"]], tf.string, recorded["shape"])
    values = np.frombuffer(base64.b64decode(recorded["base64"]), tf.as_dtype(recorded["dtype"]).as_numpy_dtype)
    return tf.constant(values.reshape(recorded["shape"]))


def load_in_session(path, case):
    session = tf.compat.v1.Session(graph=tf.Graph())
    with session.graph.as_default():
        meta = tf.compat.v1.saved_model.load(session, ["serve"], path)
    signature = meta.signature_def[case.get("signature") or "serving_default"]
    names = list(signature.inputs)
    fetches = [info.name for info in signature.outputs.values()]
    call = session.make_callable(fetches, [signature.inputs[name].name for name in names])
    return lambda inputs: call(*[inputs[name].numpy() for name in names])


def load_saved_model(path, case):
    try:
        loaded = tf.saved_model.load(path)
    except AttributeError:
        # It cannot revive the optimizer of Keras 2, which a session never looks at.
        return load_in_session(path, case)
    signature = loaded.signatures[case.get("signature") or "serving_default"]
    # A signature holds its variables only weakly.
    return lambda inputs, _owner=loaded: signature(**inputs)


def load_frozen(path, case):
    graph = tf.compat.v1.GraphDef.FromString(Path(path).read_bytes())
    names = list(case["runs"][0]["inputs"])
    wrapped = tf.compat.v1.wrap_function(lambda: tf.compat.v1.import_graph_def(graph, name=""), [])
    pruned = wrapped.prune(names, case["outputNames"])
    return lambda inputs: pruned(*[inputs[name] for name in names])


def load_keras(path, _case):
    model = keras.models.load_model(path, compile=False)
    return tf.function(lambda inputs: model(inputs[0] if len(inputs) == 1 else inputs, training=False))


LOADERS = {"SavedModel": load_saved_model, "GraphDef": load_frozen, "Keras": load_keras}


def milliseconds(call):
    start = time.perf_counter()
    result = call()
    return (time.perf_counter() - start) * 1000, result


def measure(folder, kind, seconds):
    case = json.loads(gzip.decompress((Path(folder) / "case.json.gz").read_bytes()))
    feeds = [
        [tensor(each) for each in run["inputs"]]
        if isinstance(run["inputs"], list)
        else {name: tensor(each) for name, each in run["inputs"].items()}
        for run in case["runs"]
    ]
    load_ms, model = milliseconds(lambda: LOADERS[kind](str(Path(folder) / case["model"]), case))

    def run_all():
        for feed in feeds:
            model(feed)

    first_ms, _ = milliseconds(run_all)
    samples = []
    end = time.perf_counter() + seconds
    while len(samples) < MINIMUM_SAMPLES or time.perf_counter() < end:
        samples.append(milliseconds(run_all)[0])
    return {"loadMs": load_ms, "firstMs": first_ms, "runMs": statistics.median(samples) / len(feeds)}


for line in sys.stdin:
    try:
        answer = measure(**json.loads(line))
    except Exception as error:
        answer = {"error": str(error).strip().splitlines()[0]}
    time.sleep(SETTLE_SECONDS)
    print(json.dumps(answer), flush=True)

"""Opens what python.test.ts wrote with Keras, TensorBoard and TensorFlow, and writes what they found to found.json.

usage: python read_ours.py FOLDER
"""

import json
import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

FOLDER = Path(sys.argv[1])


def arrays(tensors):
    def array(dtype, shape, values):
        return tf.constant(values if dtype == "string" else np.array(values, dtype), shape=shape)

    made = [array(**tensor) for tensor in tensors]
    return made[0] if len(made) == 1 else made


def flat(array):
    return [x.decode() if isinstance(x, bytes) else float(x) for x in array.ravel()]


def run_model(name, inputs, labels=None, weights=None, steps=0):
    try:
        model = keras.saving.load_model(FOLDER / name)
        model.save(FOLDER / f"again-{name}")
        outputs = [flat(np.asarray(x)) for x in keras.tree.flatten(model(arrays(inputs), training=False))]
        losses = []
        for _ in range(steps):
            model.reset_metrics()
            logs = model.train_on_batch(arrays(inputs), arrays(labels), arrays(weights * len(labels)), return_dict=True)
            losses.append(float(logs["loss"]))
        return {"outputs": outputs, "losses": losses}
    except Exception as error:
        return {"error": str(error)[-400:]}


def read_events(run):
    events = EventAccumulator(str(FOLDER / "logs" / run), {"histograms": 0}).Reload()
    tags = events.Tags()
    return {
        "scalars": {tag: [[each.step, each.value] for each in events.Scalars(tag)] for tag in tags["scalars"]},
        "histograms": {
            tag: [each.histogram_value.num for each in events.Histograms(tag)] for tag in tags["histograms"]
        },
    }


def read_records(name, compression):
    return [record.numpy().decode() for record in tf.data.TFRecordDataset(FOLDER / name, compression)]


found = {
    "models": [run_model(**case) for case in json.loads((FOLDER / "models.json").read_text())],
    "events": {run: read_events(run) for run in ("train", "validation")},
    "records": [read_records("plain.tfrecord", ""), read_records("packed.tfrecord", "GZIP")],
}
(FOLDER / "found.json").write_text(json.dumps(found))

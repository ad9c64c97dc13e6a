"""Saves a Keras workload as NAME.keras, and its batch as NAME.npz.

usage: save_workload.py NAME FOLDER
"""

import sys

import keras_models
import numpy as np
import other_models

name, folder = sys.argv[1:]
model, inputs, labels, optimizer = (keras_models.WORKLOADS | other_models.WORKLOADS)[name]()
if optimizer is not None:
    model.compile(optimizer)
model.save(f"{folder}/{name}.keras")
np.savez(f"{folder}/{name}.npz", inputs=inputs, **({} if labels is None else {"labels": labels}))

"""Records which ops TensorFlow has, and the dtypes that it runs each on, as the table that an export is checked by.

usage: python record_ops.py    (needs the packages of bench/peers/requirements.txt)
"""

import json
from collections import defaultdict
from pathlib import Path

import tensorflow as tf
from tensorflow.python.framework import kernels, op_def_registry

TABLE = Path(__file__).resolve().parents[2] / "src" / "graphdef" / "export" / "tensorflow-ops.json"
DTYPES = """float16 bfloat16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64 complex64 complex128
bool string resource variant""".split()


def allowed_by(values):
    numbers = values.list.type
    return {dtype for dtype in DTYPES if not numbers or tf.as_dtype(dtype).as_datatype_enum in numbers}


def runnable(attr, cpu_kernels):
    """What the OpDef allows, and some CPU kernel takes."""
    taken = set() if cpu_kernels else set(DTYPES)
    for kernel in cpu_kernels:
        limits = [allowed_by(each.allowed_values) for each in kernel.constraint if each.name == attr.name]
        taken |= set(DTYPES).intersection(*limits)
    return [dtype for dtype in DTYPES if dtype in taken & allowed_by(attr.allowed_values)]


names = sorted(name for name in dir(tf.raw_ops) if name[0].isupper())
limited = defaultdict(list)
for name in names:
    cpu_kernels = [each for each in kernels.get_registered_kernels_for_op(name).kernel if each.device_type == "CPU"]
    for attr in op_def_registry.get(name).attr:
        if attr.type == "type" and (dtypes := runnable(attr, cpu_kernels)) != DTYPES:
            limited[" ".join(dtypes)].append(f"{name}.{attr.name}")

table = {"ops": " ".join(names), "attrsByDTypes": {key: " ".join(attrs) for key, attrs in sorted(limited.items())}}
TABLE.write_text(json.dumps(table, indent=2) + "\n")

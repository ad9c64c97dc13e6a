"""Records GraphDefs in both directions, as files beside this script.

usage: python record.py    (needs the packages of bench/peers/requirements.txt)

from-tensorflow/ gets graphs that TensorFlow built, and results.json what it computes with them. to-tensorflow/ holds
graphs that Tensorloom exported, and its results.json gets what TensorFlow computes with those. After a change to the
exporter or to ../models.ts, run `npx tsx export.ts` first.
"""

import gzip
import json
from pathlib import Path

import numpy as np
import tensorflow as tf
from google.protobuf import text_format
from tensorflow.core.protobuf import config_pb2, meta_graph_pb2
from tensorflow.python.grappler import tf_optimizer

v1 = tf.compat.v1
HERE = Path(__file__).resolve().parent
BATCHES = [2, 5]
WEIGHTS = np.sin(np.arange(9, dtype=np.float32)).reshape(3, 3)
GRAPHS = {}


def graph(control_flow_v2=True, lowered=False, text=False):
    """Registers a function from x, of shape [None, 3], to a list of results."""

    def register(build):
        GRAPHS[build.__name__] = (build, control_flow_v2, lowered, text)
        return build

    return register


def with_gradient(y, x):
    return [y, tf.convert_to_tensor(tf.gradients(tf.reduce_sum(y * y), x)[0])]


def recurrence(x):
    """Loops as many times as there are rows, with a cond in the loop and a loop in the cond."""

    def inner(h):
        return v1.while_loop(lambda j, _: j < 2, lambda j, g: (j + 1, tf.sin(g) + x), [0, h])[1]

    def step(i, h):
        return i + 1, v1.cond(tf.equal(i % 2, 0), lambda: tf.tanh(h @ WEIGHTS), lambda: inner(h))

    return v1.while_loop(lambda i, _: i < tf.shape(x)[0], step, [0, x])[1]


def branches(x):
    many = tf.shape(x)[0] > 3
    first = v1.cond(many, lambda: v1.cond(many, lambda: tf.exp(x) * x, lambda: x), lambda: tf.sigmoid(x))
    return v1.cond(many, lambda: first * first, lambda: v1.cond(x[0, 0] > 9, lambda: -first, lambda: tf.cos(first)))


def cases(x):
    return tf.switch_case(tf.shape(x)[0] - 1, [lambda: x, lambda: tf.exp(x) * x, lambda: tf.tanh(x)])


@graph()
def functions_loops_gradient(x):
    dense = tf.function(lambda h: tf.nn.softplus(tf.nn.bias_add(h @ WEIGHTS, [0.1, 0.2, 0.3])))
    return with_gradient(dense(recurrence(x)), x)


@graph(text=True)
def conds_and_case(x):
    return with_gradient(branches(x) + cases(x), x)


@graph()
def second_order_cond(x):
    y = tf.cond(tf.shape(x)[0] > 3, lambda: tf.exp(tf.sin(x)), lambda: x * tf.cos(x))
    return with_gradient(tf.gradients(y, x)[0], x)


@graph()
def tensor_lists(x):
    sums = tf.scan(lambda total, row: tf.tanh(total + row), x)
    rows = tf.TensorArray(tf.float32, tf.shape(x)[0]).scatter(tf.range(tf.shape(x)[0])[::-1], sums)
    return [*with_gradient(tf.map_fn(tf.square, rows.stack()), x), rows.concat()]


@graph(lowered=True)
def lowered(x):
    return [recurrence(x), branches(x), cases(x)]


@graph(lowered=True)
def lowered_gradient(x):
    return with_gradient(recurrence(x), x)


@graph(control_flow_v2=False)
def v1_nested(x):
    return with_gradient(recurrence(x), x)


@graph(control_flow_v2=False, text=True)
def v1_conds(x):
    return with_gradient(branches(x), x)


@graph(control_flow_v2=False)
def v1_arrays(x):
    grown = v1.while_loop(
        lambda h: tf.shape(h)[0] < 7, lambda h: [tf.concat([h, x], 0)], [x], [tf.TensorShape([None, 3])]
    )
    never = v1.while_loop(lambda i, _: i < 0, lambda i, h: (i + 1, h * 2), [0, x])[1]
    return [tf.map_fn(tf.square, tf.scan(lambda total, row: tf.tanh(total + row), x)), tf.reshape(grown, [-1]), never]


def lower(graph_def, outputs):
    """Turns functional control flow into Switch and Merge nodes, as TensorFlow does before it runs a graph."""
    meta = meta_graph_pb2.MetaGraphDef(graph_def=graph_def)
    meta.collection_def["train_op"].node_list.value.extend(outputs)
    config = config_pb2.ConfigProto()
    config.graph_options.rewrite_options.optimizers.append("function")
    config.graph_options.rewrite_options.min_graph_nodes = -1
    result = tf_optimizer.OptimizeGraph(config, meta)
    assert any(node.op == "LoopCond" for node in result.node)
    return result


def build_graph(build, control_flow_v2, lowered):
    (v1.enable_control_flow_v2 if control_flow_v2 else v1.disable_control_flow_v2)()
    with tf.Graph().as_default() as built:
        results = build(v1.placeholder(tf.float32, [None, 3], "input_0"))
        outputs = [tf.identity(result, f"output_{i}").op.name for i, result in enumerate(results)]
    v1.enable_control_flow_v2()
    graph_def = built.as_graph_def()
    return lower(graph_def, outputs) if lowered else graph_def


def encode(value):
    return {"shape": list(value.shape), "values": [float(f"{each:.8g}") for each in value.ravel()]}


def run(graph_def):
    """What a session gives at each batch size. Element i of an input is sin(1 + i)."""
    with tf.Graph().as_default() as imported, v1.Session() as session:
        tf.import_graph_def(graph_def, name="")
        names = [node.name for node in graph_def.node]
        outputs = [f"output_{i}:0" for i in range(len(names)) if f"output_{i}" in names]
        x = imported.get_tensor_by_name("input_0:0")
        results = []
        for batch in BATCHES if x.shape[0] is None else [x.shape[0]]:
            shape = [batch, *x.shape[1:]]
            if "init" in names:
                session.run("init")
            values = session.run(outputs, {x: np.sin(1 + np.arange(np.prod(shape))).reshape(shape)})
            results.append({"input": shape, "outputs": [encode(np.asarray(value)) for value in values]})
        return results


def write_results(folder, results):
    lines = [f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in results.items()]
    (folder / "results.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_theirs(folder):
    folder.mkdir(exist_ok=True)
    results = {}
    for name, (build, control_flow_v2, lowered, text) in GRAPHS.items():
        graph_def = build_graph(build, control_flow_v2, lowered)
        file = folder / f"{name}.{'pbtxt' if text else 'pb'}.gz"
        content = str(graph_def).encode() if text else graph_def.SerializeToString(deterministic=True)
        file.write_bytes(gzip.compress(content, mtime=0))
        results[file.name] = run(graph_def)
    write_results(folder, results)


def record_ours(folder):
    results = {}
    for file in sorted(folder.glob("*.gz")):
        content = gzip.decompress(file.read_bytes())
        is_text = ".pbtxt" in file.suffixes
        graph_def = text_format.Parse(content, v1.GraphDef()) if is_text else v1.GraphDef.FromString(content)
        results[file.name] = run(graph_def)
    write_results(folder, results)


record_theirs(HERE / "from-tensorflow")
record_ours(HERE / "to-tensorflow")

"""Record what TensorFlow saves, and what it makes of the files that exports.ts wrote to the folder in argv[1]."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

HERE = Path(__file__).parent
v1 = tf.compat.v1
keras.utils.set_random_seed(0)


def plain(value):
    array = np.asarray(value)
    if array.dtype.kind in "OS":
        return np.vectorize(bytes.decode, otypes=[object])(array).tolist()
    return (array.astype(str) if array.dtype == np.int64 else array).tolist()


def answer(path, feed, signature="serving_default"):
    loaded = tf.saved_model.load(str(path))
    outputs = loaded.signatures[signature](**{name: tf.constant(value) for name, value in feed.items()})
    return {name: plain(value) for name, value in outputs.items()}


def example(*words):
    feature = tf.train.Feature(bytes_list=tf.train.BytesList(value=words))
    return tf.train.Example(features=tf.train.Features(feature={"w": feature})).SerializeToString().decode()


def version_one(path):
    """Reference variables in slices and shards, ParseExample, and a table that the checkpoint holds."""
    with tf.Graph().as_default(), v1.Session() as session:
        examples = v1.placeholder(tf.string, [None])
        indices, words, shape, _ = tf.raw_ops.ParseExample(
            serialized=examples,
            names=[],
            sparse_keys=["w"],
            dense_keys=[],
            dense_defaults=[],
            sparse_types=[tf.string],
            dense_shapes=[],
        )
        ids = tf.SparseTensor(indices[0], tf.strings.to_hash_bucket_fast(words[0], 140), shape[0])
        rows = v1.get_variable("rows", [140, 2], partitioner=v1.fixed_size_partitioner(2), use_resource=False)
        table = tf.lookup.experimental.DenseHashTable(tf.string, tf.int64, -1, "", "$", initial_num_buckets=4)
        outputs = {"y": v1.nn.safe_embedding_lookup_sparse(list(rows), ids), "found": table.lookup(words[0])}
        session.run([v1.global_variables_initializer(), table.insert(["b"], tf.constant([5], tf.int64))])
        v1.saved_model.simple_save(session, str(path), {"examples": examples}, outputs)
    return {"examples": [example(b"a", b"q"), example(), example(b"b")]}


def version_two(path, scratch):
    """An asset, crosses, counts, a frozen variable, and a second signature of ops that we lack."""
    (scratch / "words.txt").write_text("cat\r\ndog\n")
    module = tf.Module()
    source = tf.lookup.TextFileInitializer(str(scratch / "words.txt"), tf.string, -2, tf.int64, -1)
    module.table = tf.lookup.StaticHashTable(source, 2)
    module.weights = tf.Variable([[1.0, 2], [3, 4], [5, 6]], name="weights")
    module.scale = tf.Variable(2.0, trainable=False, name="scale")

    @tf.function(input_signature=[tf.TensorSpec([None, 2], tf.string)])
    def serve(words):
        ids = module.table.lookup(words)
        return {
            "y": tf.gather(module.weights, ids) * module.scale,
            "hashed": tf.sparse.cross_hashed([words, ids], 1000).values,
            "joined": tf.sparse.cross([words, ids]).values,
            "counts": tf.math.bincount(tf.RaggedTensor.from_tensor(ids), minlength=3, axis=-1),
        }

    @tf.function(input_signature=[tf.TensorSpec([], tf.string)])
    def unusual(text):
        return tf.io.decode_json_example(tf.io.decode_compressed(text, "GZIP"))

    tf.saved_model.save(module, str(path), {"serving_default": serve, "unusual": unusual})
    return {"words": [["dog", "cat"], ["eel", "dog"]]}


def recurrent(path):
    layers = [keras.Input([None], dtype="int32", name="ids"), keras.layers.Embedding(5, 2), keras.layers.LSTM(2)]
    keras.Sequential(layers).export(str(path), verbose=False)
    return {"ids": [[1, 4, 2], [0, 3, 3]]}


def save_theirs(folder, scratch):
    feeds = {"v1": version_one(folder / "v1"), "v2": version_two(folder / "v2", scratch)}
    feeds["recurrent"] = recurrent(folder / "recurrent")
    layer = {"kernel": tf.Variable([[1.0, 2]]), "a.b/c": tf.Variable(["x", "yz"])}
    tf.train.Checkpoint(layers=[layer], again=layer["kernel"]).save(str(folder / "objects/ckpt"))
    matrix = np.arange(6).reshape(2, 3)
    arrays = {"fortran": np.asfortranarray(matrix, "f4"), "big": matrix.astype(">i2"), "text": ["é", "abc"]}
    np.savez_compressed(folder / "arrays.npz", **arrays)
    np.save(folder / "pickled.npy", np.array([{}], object))
    rows = tf.train.load_variable(str(folder / "v1/variables/variables"), "rows")
    return {name: {"inputs": feed, "outputs": answer(folder / name, feed)} for name, feed in feeds.items()}, plain(rows)


def read_ours(folder):
    models = {
        path.parent.name: [answer(path.parent, dict(np.load(feed))) for feed in sorted(path.parent.glob("feed-*"))]
        for path in sorted(folder.glob("*/saved_model.pb"))
    }
    reader = tf.train.load_checkpoint(str(folder / "named"))
    layer = {"kernel": tf.Variable(tf.zeros([2, 3])), "bias": tf.Variable(tf.zeros([3]))}
    tf.train.Checkpoint(layers=[layer]).read(tf.train.latest_checkpoint(str(folder / "objects"))).assert_consumed()
    return {
        "models": models,
        "named": {name: plain(reader.get_tensor(name)) for name in sorted(reader.get_variable_to_shape_map())},
        "objects": {name: plain(variable) for name, variable in layer.items()},
        "npz": {name: plain(array) for name, array in np.load(folder / "arrays.npz").items()},
    }


with tempfile.TemporaryDirectory() as temporary:
    root = Path(temporary) / "files"
    theirs, whole_rows = save_theirs(root / "theirs", Path(temporary))
    shutil.copytree(sys.argv[1], root / "ours", ignore=shutil.ignore_patterns("convnet", "sequences", "object"))
    results = {"theirs": theirs, "rows": whole_rows, "ours": read_ours(Path(sys.argv[1]))}
    (root / "results.json").write_text(json.dumps(results))
    shutil.make_archive(str(HERE / "recorded"), "zip", root)

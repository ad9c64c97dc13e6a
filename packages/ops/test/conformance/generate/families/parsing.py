"""Parsing of Example protos, CSV records and serialised tensors."""

import numpy as np
import tensorflow as tf

from ._values import Values, array

LISTS = {"float32": "float_list", "int64": "int64_list", "string": "bytes_list"}


def strings(items):
    return np.array(items, dtype=object)


def example(features):
    proto = tf.train.Example()
    for key, values in features.items():
        kind = LISTS["string" if values.dtype == object else values.dtype.name]
        getattr(proto.features.feature[key], kind).value.extend(values.ravel().tolist())
    return proto.SerializeToString(deterministic=True)


def example_arguments(serialized, dense=(), sparse=(), ragged=()):
    """Dense features are (key, shape, default), sparse ones (key, dtype), ragged ones (key, dtype, splits dtype)."""
    return {
        "serialized": serialized,
        "names": strings([]),
        "dense_keys": strings([key for key, _, _ in dense]),
        "dense_shapes": [shape for _, shape, _ in dense],
        "dense_defaults": [default for _, _, default in dense],
        "sparse_keys": strings([key for key, _ in sparse]),
        "sparse_types": [dtype for _, dtype in sparse],
        "num_sparse": len(sparse),
        "ragged_keys": strings([key for key, _, _ in ragged]),
        "ragged_value_types": [dtype for _, dtype, _ in ragged],
        "ragged_split_types": [dtype for _, _, dtype in ragged],
    }


def record_examples(r, v):
    def random_example(optional):
        features = {
            "label": v.any([], "int64"),
            "pixels": v.normal([2, 3]),
            "nom é": strings([v.rng.bytes(v.int(0, 200))]),
        }
        if optional:
            features |= {
                "weight": v.normal([2]),
                "ids": v.any([v.int(1, 4)], "int64"),
                "words": v.strings([v.int(1, 3)]),
            }
            features["points"] = v.normal([v.int(1, 3), 2])
        return example(features)

    required = [("label", [], array([], "int64")), ("pixels", [2, 3], array([])), ("nom é", [1], strings([]))]
    defaulted = [("weight", [2], v.normal([2])), ("absent", [], b"none")]
    padded = [("ids", [-1], array(-1, "int64")), ("points", [-1, 2], array(0))]
    sparse = [("ids", tf.int64), ("words", tf.string), ("points", tf.float32), ("missing", tf.float32)]
    ragged = [("ids", tf.int64, tf.int64), ("words", tf.string, tf.int32), ("missing", tf.float32, tf.int64)]
    mixed = {"dense": required + defaulted, "sparse": sparse[:1], "ragged": ragged[1:]}
    for features in (
        {"dense": required},
        {"dense": defaulted},
        {"dense": padded},
        {"sparse": sparse},
        {"ragged": ragged},
        mixed,
    ):
        batch = strings([random_example(index % 3) for index in v.permutation(v.int(3, 5))])
        r.case("ParseExampleV2", gradient=False, **example_arguments(batch, **features))
    for serialized in (random_example(True), random_example(False), strings([])):
        r.case("ParseExampleV2", gradient=False, **example_arguments(serialized, **mixed))
    r.case("ParseExampleV2", gradient=False, **example_arguments(strings([b"", example({})]), defaulted, sparse))
    for feature in [
        ("absent", [], array([])),
        ("label", [], array([])),
        ("pixels", [5], array([])),
    ]:  # missing, wrong type, wrong size
        r.error("ParseExampleV2", **example_arguments(batch, [feature]))
    r.error(
        "ParseExampleV2", **example_arguments(strings([example({"label": array(1, "int64")})[:-2]]), defaulted)
    )  # truncated


def record_csv(r, v):
    def records(dtypes, shape, delimiter=",", blank=None):
        def field(dtype):
            if blank is not None and v.int(0, 2) == 0:
                return blank
            return v.strings([]).item().decode() + "_" if dtype == "string" else str(v.any([], dtype))

        return strings([delimiter.join(map(field, dtypes)).encode() for _ in range(int(np.prod(shape)))]).reshape(shape)

    dtypes = ["float32", "int32", "string", "int64", "float64"]
    defaults, required = [v.any([1], dtype) for dtype in dtypes], [v.any([0], dtype) for dtype in dtypes]
    texts = [strings([b"default"])] * 3
    for lines, columns, attrs in [
        (records(dtypes, [4]), required, {}),
        (records(dtypes, []), required, {}),
        (records(dtypes, [0]), defaults, {}),
        (records(dtypes, [2, 3], blank=""), defaults, {}),
        (records(dtypes, [5], "\t", "NA"), defaults, {"field_delim": "\t", "na_value": "NA"}),
        (
            records(dtypes, [3], ";"),
            [required[1], required[2], required[4]],
            {"field_delim": ";", "select_cols": [1, 2, 4]},
        ),
        (['"a,b","say ""hi""",é', '"two\nlines", padded ,', '"",x,"y"'], texts, {}),
        (['"a,b",c"d', ',"",'], texts, {"use_quote_delim": False}),
        (['"1.5", 2', "-1e1,-3 ", "inf,007"], defaults[:2], {}),
    ]:
        r.case("DecodeCSV", records=lines, record_defaults=columns, gradient=False, **attrs)
    for line in (
        "1.5,2,3",
        "1.5,",
        "1.5,2.5",
        '"1.5,2',
    ):  # extra field, missing required field, not an integer, open quote
        r.error("DecodeCSV", records=[line], record_defaults=required[:2])


def record_tensors(r, v):
    for dtype, shape in [
        ("float32", v.shape(2)),
        ("float32", []),
        ("float32", [2, 0]),
        ("float64", v.shape(1)),
        ("float16", v.shape(2)),
        ("int32", v.shape(3)),
        ("int64", v.shape(1)),
        ("uint8", [v.int(130, 200)]),
        ("bool", v.shape(2)),
        ("string", v.shape(2)),
    ]:
        x = v.any(shape, dtype)
        r.case("SerializeTensor", tensor=x)
        r.case("ParseTensor", serialized=tf.io.serialize_tensor(x).numpy(), out_type=tf.as_dtype(dtype))

    # A proto may list its values in a typed field, and repeat the last one to fill the shape.
    for dtype, count in [("float32", 5), ("float64", 2), ("int64", 1), ("int32", 4), ("bool", 6)]:
        proto = tf.make_tensor_proto(v.any([count], dtype).tolist(), tf.as_dtype(dtype), [2, 3])
        r.case("ParseTensor", serialized=proto.SerializeToString(), out_type=tf.as_dtype(dtype))
    r.error("ParseTensor", serialized=proto.SerializeToString(), out_type=tf.float32)
    r.error("ParseTensor", serialized=b"\xff\xff\xff", out_type=tf.float32)


def record(r):
    v = Values(r.rng)
    for part in (record_examples, record_csv, record_tensors):
        part(r, v)

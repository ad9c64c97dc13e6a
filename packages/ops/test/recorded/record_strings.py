"""Record what TensorFlow's public string functions give, into strings.json beside this file."""

import json
from pathlib import Path

import numpy as np
import tensorflow as tf

strings = tf.strings
BYTES = bytes((37 * i + 11) % 256 for i in range(330))
PREFIXES = [BYTES[:length] for length in range(len(BYTES))]
LINES = tf.constant([["a b  c", ""], ["é中 d", " e"]])
WORDS = tf.constant([["a", "b", "c"], ["d", "e", "f"]])
RAGGED = tf.ragged.constant([["a", "b", "c"], [], ["d"]])
FLOATS = tf.constant([0.125, -2.5, 0.375, 1e-7, 123456.5, 1e22, 100, 0.0001, -0.0], tf.float64)
VOCABULARY = tf.lookup.KeyValueTensorInitializer(["a", "b"], [0, 1], value_dtype=tf.int64)
NUMBERED = tf.lookup.KeyValueTensorInitializer([7, 9], [0, 1], tf.int64, tf.int64)

RESULTS = {
    "fast hash": strings.to_hash_bucket_fast(PREFIXES, 997),
    "strong hash": strings.to_hash_bucket_strong(PREFIXES[:40], 997, [2**62 + 5, -3]),
    "split": strings.split(LINES),
    "split at a separator": strings.split(LINES, " ", 1),
    "split a scalar": strings.split("a b"),
    "split ragged": strings.split(strings.split(LINES[0], "b"), " "),
    "bytesSplit": strings.bytes_split(WORDS + "x"),
    "ngrams": strings.ngrams(WORDS, [1, 2], "|"),
    "ngrams of a vector": strings.ngrams(WORDS[0], 2),
    "ngrams, padded": strings.ngrams(RAGGED, 3, pad_values=("<", ">")),
    "ngrams, short": strings.ngrams(RAGGED, 4, pad_values="_", padding_width=1, preserve_short_sequences=True),
    "reduceJoin": strings.reduce_join(WORDS, separator="-"),
    "reduceJoin, an axis": strings.reduce_join(WORDS, 0, keepdims=True),
    "unicodeDecode": strings.unicode_decode(LINES, "UTF-8"),
    "offsets": strings.unicode_decode_with_offsets(LINES, "UTF-8")[1],
    "unicodeSplit": strings.unicode_split(LINES, "UTF-8"),
    "split offsets": strings.unicode_split_with_offsets(LINES[1, 0], "UTF-8")[1],
    "unicodeEncode": strings.unicode_encode([[[72, 233]], [[20013, 128512]]], "UTF-8"),
    "fixed": tf.as_string(FLOATS, precision=2),
    "scientific": tf.as_string(FLOATS, precision=1, scientific=True),
    "shortest": tf.as_string(FLOATS, shortest=True),
    "signed": tf.as_string(FLOATS, precision=1, width=8, fill="+"),
    "complex": tf.as_string(tf.constant([1 - 2j], tf.complex64), precision=1),
    "empty matches": strings.regex_replace(LINES, r"\s*", "-"),
    "vocabulary": tf.lookup.StaticVocabularyTable(VOCABULARY, 5).lookup(WORDS),
    "vocabulary of ids": tf.lookup.StaticVocabularyTable(NUMBERED, 50).lookup(tf.constant([9, 8, -4], tf.int64)),
}


def plain(value):
    return value.to_list() if isinstance(value, tf.RaggedTensor) else np.asarray(value).tolist()


lines = [f"  {json.dumps(name)}: {json.dumps(plain(value), default=bytes.decode)}" for name, value in RESULTS.items()]
Path(__file__).with_name("strings.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

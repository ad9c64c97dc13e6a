"""Write records.tfrecord and its GZIP form beside this script, with TensorFlow."""

from pathlib import Path

import tensorflow as tf

for name, compression in [("records.tfrecord", ""), ("records.tfrecord.gz", "GZIP")]:
    with tf.io.TFRecordWriter(str(Path(__file__).parent / name), compression) as writer:
        for label in [3, -5, 2**60]:
            feature = tf.train.Feature(int64_list=tf.train.Int64List(value=[label]))
            writer.write(tf.train.Example(features=tf.train.Features(feature={"label": feature})).SerializeToString())
        writer.write(b"")

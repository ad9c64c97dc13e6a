import * as tf from 'tensorloom';
import { floats, ints, opCase, type BySize, type OpCase } from '../case.ts';
import { integers, sentences, wordOf, words } from '../text.ts';

const { io } = tf;

function records(by: BySize): { x: tf.Tensor } {
  const rows = by(2, 10_000);
  const columns = [floats([rows]), floats([rows]), ints([rows], 100_000)].map((column) => tf.asString(column));
  return { x: tf.strings.join([...columns, words(rows)], { separator: ',' }) };
}

function examples(by: BySize): { x: tf.Tensor } {
  const encoded = integers(by(2, 4096), 1000).map((id) =>
    io.encodeExample({
      label: BigInt(id),
      vector: floats([32]),
      name: wordOf(id),
      ids: ints([id % 20], 50_000),
    }),
  );
  return { x: tf.constant(encoded, { dtype: 'string' }) };
}

function pixels(by: BySize): { x: tf.Tensor } {
  const row = (): Uint8Array =>
    ints([by(16, 3072)], 256)
      .cast('uint8')
      .bytes();
  return { x: tf.constant(Array.from({ length: by(2, 512) }, row), { dtype: 'string' }) };
}

const matrix = (by: BySize): tf.Tensor => floats(by([4, 8], [1000, 500]));
const DENSE = {
  label: new io.FixedLenFeature([], 'int64'),
  vector: new io.FixedLenFeature([32], 'float32'),
  name: new io.FixedLenFeature([], 'string'),
};

export default [
  opCase(
    'decodeCsv',
    records,
    ({ x }) => io.decodeCsv(x, [0, 0, 0n, '']),
    'tf.io.decode_csv(x, [0.0, 0.0, tf.constant(0, tf.int64), ""])',
  ),
  opCase(
    'parseExample, dense',
    examples,
    ({ x }) => io.parseExample(x, DENSE),
    'tf.io.parse_example(x, {"label": tf.io.FixedLenFeature([], tf.int64), ' +
      '"vector": tf.io.FixedLenFeature([32], tf.float32), "name": tf.io.FixedLenFeature([], tf.string)})',
  ),
  opCase(
    'parseExample, sparse',
    examples,
    ({ x }) => io.parseExample(x, { ids: new io.VarLenFeature('int64') }),
    'tf.io.parse_example(x, {"ids": tf.io.VarLenFeature(tf.int64)})',
  ),
  opCase('decodeRaw', pixels, ({ x }) => io.decodeRaw(x, 'uint8'), 'tf.io.decode_raw(x, tf.uint8)'),
  opCase('encodeBase64', pixels, ({ x }) => io.encodeBase64(x), 'tf.io.encode_base64(x)'),
  opCase(
    'decodeBase64',
    (by) => ({ x: io.encodeBase64(sentences(by(2, 5000))) }),
    ({ x }) => io.decodeBase64(x),
    'tf.io.decode_base64(x)',
  ),
  opCase(
    'serializeTensor',
    (by) => ({ x: matrix(by) }),
    ({ x }) => io.serializeTensor(x),
    'tf.io.serialize_tensor(x)',
  ),
  opCase(
    'parseTensor',
    (by) => ({ x: io.serializeTensor(matrix(by)) }),
    ({ x }) => io.parseTensor(x, 'float32'),
    'tf.io.parse_tensor(x, tf.float32)',
  ),
] satisfies OpCase[];

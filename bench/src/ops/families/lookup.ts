import * as tf from 'tensorloom';
import { floats, ints, opCase, type BySize, type OpCase } from '../case.ts';
import { wordOf, words } from '../text.ts';

const { KeyValueTensorInitializer, MutableHashTable, StaticHashTable, StaticVocabularyTable } = tf.lookup;

const SIZE = 15_000;
const VOCABULARY = Array.from({ length: SIZE }, (_, id) => wordOf(id));
const IDS = tf.range(SIZE, { dtype: 'int64' });

const byWord = new StaticHashTable(new KeyValueTensorInitializer(VOCABULARY, IDS), -1);
const byId = new StaticHashTable(new KeyValueTensorInitializer(IDS, VOCABULARY), '');
const withBuckets = new StaticVocabularyTable(new KeyValueTensorInitializer(VOCABULARY, IDS), 100);
const counts = new MutableHashTable('int64', 'int64', 0);
const embeddings = new MutableHashTable('int64', 'float32', tf.zeros([16]));
embeddings.insert(IDS, floats([SIZE, 16]));

const tokens = (by: BySize): Record<'x' | 'vocabulary', tf.Tensor> => ({
  x: words(by(8, 50_000)),
  vocabulary: tf.constant(VOCABULARY),
});
const ids = (by: BySize): Record<'x' | 'vocabulary', tf.Tensor> => ({
  x: ints([by(8, 50_000)], 20_000).cast('int64'),
  vocabulary: tf.constant(VOCABULARY),
});

const withTable = (table: string, timed: OpCase): OpCase => ({
  ...timed,
  prelude: `ids = tf.range(${SIZE}, dtype=tf.int64)\nentries = tf.lookup.KeyValueTensorInitializer\ntable = tf.lookup.${table}`,
});

export default [
  withTable(
    'StaticHashTable(entries(vocabulary, ids), -1)',
    opCase('words to ids', tokens, ({ x }) => byWord.lookup(x), 'table.lookup(x)'),
  ),
  withTable(
    'StaticHashTable(entries(ids, vocabulary), "")',
    opCase('ids to words', ids, ({ x }) => byId.lookup(x), 'table.lookup(x)'),
  ),
  withTable(
    'StaticVocabularyTable(entries(vocabulary, ids), 100)',
    opCase('vocabulary', tokens, ({ x }) => withBuckets.lookup(x), 'table.lookup(x)'),
  ),
  withTable(
    'experimental.MutableHashTable(tf.int64, tf.int64, 0)',
    opCase('insert', ids, ({ x }) => counts.insert(x, x), 'table.insert(x, x) and None'),
  ),
  withTable(
    `experimental.MutableHashTable(tf.int64, tf.float32, tf.zeros(16))\ntable.insert(ids, tf.random.normal([${SIZE}, 16]))`,
    opCase('ids to vectors', ids, ({ x }) => embeddings.lookup(x), 'table.lookup(x)'),
  ),
] satisfies OpCase[];

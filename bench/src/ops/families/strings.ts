import * as tf from 'tensorloom';
import { floats, opCase, type BySize, type OpCase } from '../case.ts';
import { sentences, words } from '../text.ts';

const { strings } = tf;
const lines = (by: BySize): { x: tf.Tensor } => ({ x: sentences(by(2, 5000)) });
const tokens = (by: BySize): { x: tf.Tensor } => ({ x: words(by(8, 50_000)) });

export default [
  opCase('lower', lines, ({ x }) => strings.lower(x), 'tf.strings.lower(x)'),
  opCase('split', lines, ({ x }) => strings.split(x), 'tf.strings.split(x)'),
  opCase('length', tokens, ({ x }) => strings.length(x), 'tf.strings.length(x)'),
  opCase('substr', lines, ({ x }) => strings.substr(x, 4, 16), 'tf.strings.substr(x, 4, 16)'),
  opCase('join', tokens, ({ x }) => strings.join([x, x], { separator: '_' }), 'tf.strings.join([x, x], "_")'),
  opCase(
    'reduceJoin',
    tokens,
    ({ x }) => strings.reduceJoin(x.reshape([-1, 8]), { axis: -1, separator: ' ' }),
    'tf.strings.reduce_join(tf.reshape(x, [-1, 8]), -1, separator=" ")',
  ),
  opCase(
    'ngrams',
    tokens,
    ({ x }) => strings.ngrams(x.reshape([-1, 8]), 2),
    'tf.strings.ngrams(tf.reshape(x, [-1, 8]), 2)',
  ),
  opCase(
    'strip punctuation',
    lines,
    ({ x }) => strings.regexReplace(x, '[[:punct:]]', ''),
    'tf.strings.regex_replace(x, "[[:punct:]]", "")',
  ),
  opCase(
    'regexReplace with a group',
    lines,
    ({ x }) => strings.regexReplace(x, '([,!])', ' \\1'),
    'tf.strings.regex_replace(x, "([,!])", r" \\1")',
  ),
  opCase(
    'regexFullMatch',
    tokens,
    ({ x }) => strings.regexFullMatch(x, '[a-m].*s'),
    'tf.strings.regex_full_match(x, "[a-m].*s")',
  ),
  opCase('hash, fast', tokens, ({ x }) => strings.toHashBucketFast(x, 1000), 'tf.strings.to_hash_bucket_fast(x, 1000)'),
  opCase(
    'hash, strong',
    tokens,
    ({ x }) => strings.toHashBucketStrong(x, 1000, [1, 2]),
    'tf.strings.to_hash_bucket_strong(x, 1000, [1, 2])',
  ),
  opCase(
    'toNumber',
    (by) => ({ x: tf.asString(floats([by(8, 50_000)])) }),
    ({ x }) => strings.toNumber(x),
    'tf.strings.to_number(x)',
  ),
  opCase(
    'asString',
    (by) => ({ x: floats([by(8, 50_000)]) }),
    ({ x }) => tf.asString(x),
    'tf.as_string(x)',
  ),
  opCase('unicodeDecode', lines, ({ x }) => strings.unicodeDecode(x, 'UTF-8'), 'tf.strings.unicode_decode(x, "UTF-8")'),
] satisfies OpCase[];

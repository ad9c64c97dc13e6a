import { readFileSync } from 'node:fs';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectInvalid, ints } from './modes.ts';

const { strings, lookup } = tf;
const RECORDED = JSON.parse(readFileSync(new URL('recorded/strings.json', import.meta.url), 'utf8'));

const BYTES = Uint8Array.from({ length: 330 }, (_, i) => 37 * i + 11);
const prefixes = (count) => binary(Array.from({ length: count }, (_, length) => BYTES.slice(0, length)));
const binary = (values) => tf.constant(values, { dtype: 'string' });
const LINES = tf.constant(['a b  c', '', 'é中 d', ' e'], { shape: [2, 2] });
const WORDS = tf.constant([...'abcdef'], { shape: [2, 3] });
const FLOATS = tf.constant([0.125, -2.5, 0.375, 1e-7, 123456.5, 1e22, 100, 0.0001, -0], { dtype: 'float64' });
const ragged = (words) => tf.RaggedTensor.fromRowSplits(words.reshape([-1]).get(':4'), [0, 3, 3, 4]);
const vocabulary = (keys, buckets) =>
  new lookup.StaticVocabularyTable(new lookup.KeyValueTensorInitializer(keys, [0n, 1n]), buckets);

const CALLS = {
  'fast hash': [prefixes(330), (x) => strings.toHashBucketFast(x, 997)],
  'strong hash': [prefixes(40), (x) => strings.toHashBucketStrong(x, 997, [2n ** 62n + 5n, -3])],
  split: [LINES, (x) => strings.split(x)],
  'split at a separator': [LINES, (x) => strings.split(x, { sep: ' ', maxsplit: 1 })],
  'split a scalar': [tf.constant('a b'), (x) => strings.split(x)],
  'split ragged': [LINES, (x) => strings.split(strings.split(x.get(0), { sep: 'b' }), { sep: ' ' })],
  bytesSplit: [WORDS, (x) => strings.bytesSplit(strings.join([x, 'x']))],
  ngrams: [WORDS, (x) => strings.ngrams(x, [1, 2], { separator: '|' })],
  'ngrams of a vector': [WORDS, (x) => strings.ngrams(x.get(0), 2)],
  'ngrams, padded': [WORDS, (x) => strings.ngrams(ragged(x), 3, { padValues: ['<', '>'] })],
  'ngrams, short': [
    WORDS,
    (x) => strings.ngrams(ragged(x), 4, { padValues: '_', paddingWidth: 1, preserveShortSequences: true }),
  ],
  reduceJoin: [WORDS, (x) => strings.reduceJoin(x, { separator: '-' })],
  'reduceJoin, an axis': [WORDS, (x) => strings.reduceJoin(x, { axis: 0, keepdims: true })],
  unicodeDecode: [LINES, (x) => strings.unicodeDecode(x, 'UTF-8')],
  offsets: [LINES, (x) => strings.unicodeDecodeWithOffsets(x, 'UTF-8').startOffsets],
  unicodeSplit: [LINES, (x) => strings.unicodeSplit(x, 'UTF-8')],
  'split offsets': [LINES, (x) => strings.unicodeSplitWithOffsets(x.get(1, 0), 'UTF-8').startOffsets],
  unicodeEncode: [ints([72, 233, 20013, 128512]).reshape([2, 1, 2]), (x) => strings.unicodeEncode(x, 'UTF-8')],
  fixed: [FLOATS, (x) => tf.asString(x, { precision: 2 })],
  scientific: [FLOATS, (x) => tf.asString(x, { precision: 1, scientific: true })],
  shortest: [FLOATS, (x) => tf.asString(x, { shortest: true })],
  signed: [FLOATS, (x) => tf.asString(x, { precision: 1, width: 8, fill: '+' })],
  complex: [tf.constant([{ real: 1, imag: -2 }]), (x) => tf.asString(x, { precision: 1 })],
  'empty matches': [LINES, (x) => strings.regexReplace(x, '\\s*', '-')],
  vocabulary: [WORDS, (x) => vocabulary(['a', 'b'], 5).lookup(x)],
  'vocabulary of ids': [tf.constant([9n, 8n, -4n]), (x) => vocabulary([7, 9], 50).lookup(x)],
};

const numbered = (value) =>
  Array.isArray(value) ? value.map(numbered) : typeof value === 'bigint' ? Number(value) : value;
const plain = (result) => numbered(result instanceof tf.RaggedTensor ? result.toList() : result.array());

test.each(Object.keys(RECORDED))('%s is as in TensorFlow, eager and traced', (name) => {
  const [x, call] = CALLS[name];
  const inputSignature = [{ dtype: x.dtype, shape: x.shape.map(() => -1) }];
  for (const run of [call, tf.function(call), tf.function(call, { inputSignature })]) {
    expect(plain(run(x))).toEqual(RECORDED[name]);
  }
});

describe('editing', () => {
  test('counts and cuts in bytes or characters', () => {
    expect(strings.length(['é中', '']).array()).toEqual([5, 0]);
    expect(strings.length('é中', { unit: 'UTF8_CHAR' }).item()).toBe(2);
    expect(strings.substr('aé中z', -3, -1, { unit: 'UTF8_CHAR' }).item()).toBe('é中z');
    expect(strings.strip(' \ta b\n').item()).toBe('a b');
    expectInvalid(() => strings.substr('abc', 4, 1), /'pos' must be in \[-3, 3\]/);
  });

  test('a change of case keeps what follows a zero byte', () => {
    expect(strings.lower(['A\0B', 'É\0B'], { encoding: 'utf-8' }).array()).toEqual(['a\0b', 'é\0b']);
    expect(strings.upper('é\0b').item()).toBe('é\0B');
  });

  test('results span many blocks, and one string may outgrow a block', () => {
    const texts = Array.from({ length: 40_000 }, (_, i) => 'Ab'.repeat(i % 70) + i);
    expect(strings.upper(texts).array()).toEqual(texts.map((text) => text.toUpperCase()));
    expect(strings.reduceJoin(texts, { separator: ' ' }).item() === texts.join(' ')).toBe(true);
  });

  test('reduceJoin needs no rank', () => {
    const joined = tf.function((x) => strings.reduceJoin(x), { inputSignature: [{ dtype: 'string', shape: null }] });
    expect(joined(WORDS).item()).toBe('abcdef');
  });

  test('format writes tensors into a template', () => {
    expect(strings.format('{} of {}', [ints(3), 'four']).item()).toBe('3 of four');
  });
});

describe('regular expressions', () => {
  test.each(['[[:punct:]]', '\\s+', '[^a-z]+', '\\PL', '[\\]a]', '[a][b]', '[[a]+', '[]a]', '([,!])', '(\\s+)'])(
    '%s matches alike with and without the scan for a class',
    (pattern) => {
      const texts = ['', 'a, b!  [ab]]\n\0', '..', 'é, b'];
      const searched = strings.regexReplace(texts, `(?:${pattern})`, '<\\0>').array();
      expect(strings.regexReplace(texts, pattern, '<\\0>').array()).toEqual(searched);
    },
  );

  test('a pattern that would backtrack without end finishes', () => {
    expect(strings.regexFullMatch(`${'a'.repeat(5000)}b`, tf.constant('(a+)+')).item()).toBe(false);
  });

  test('bytes that are not UTF-8 pass through', () => {
    const replaced = strings.regexReplace(binary(Uint8Array.of(255, 97, 195)), 'a', 'b');
    expect(replaced.data()).toEqual([Uint8Array.of(255, 98, 195)]);
  });

  test('bad patterns and rewrites are refused', () => {
    expectInvalid(() => strings.regexFullMatch('a', '(a)\\1'), /RE2's syntax/);
    expectInvalid(() => strings.regexReplace('a', '(a)', '\\2'), /group from 0 to 1/);
  });
});

describe('numbers', () => {
  test('64-bit integers are exact both ways', () => {
    const values = [-(2n ** 63n), 2n ** 63n - 1n, 2n ** 53n + 1n, -(2n ** 32n) - 1n, -1n];
    expect(strings.toNumber(tf.asString(values), { outType: 'int64' }).array()).toEqual(values);
    expect(strings.toNumber('18446744073709551615', { outType: 'uint64' }).item()).toBe(2n ** 64n - 1n);
    expectInvalid(() => strings.toNumber('9223372036854775808', { outType: 'int64' }), /fits int64/);
    expectInvalid(() => strings.toNumber('-1', { outType: 'uint32' }), /fits uint32/);
  });

  test('doubles are read and written with correct rounding', () => {
    const values = Array.from({ length: 5000 }, (_, i) => Math.sin(i + 1) * 10 ** ((i % 24) - 12));
    const texts = values.flatMap((value, i) => [String(value), value.toFixed(i % 18)]);
    expect(strings.toNumber(texts, { outType: 'float64' }).array()).toEqual(texts.map(Number));
    expect(tf.asString(Float64Array.from(values)).array()).toEqual(values.map((value) => value.toFixed(6)));
  });

  test.each(['.', '-', '1.2.3', '1e', '1 2', '1,5'])('%s is no number', (text) => {
    expectInvalid(() => strings.toNumber(text), /must be a number/);
  });
});

describe('Unicode', () => {
  test.each(['UTF-16-BE', 'UTF-32-BE'])('text survives a trip through %s', (encoding) => {
    const there = strings.unicodeTranscode('aé中😀', 'utf8', encoding);
    expect(strings.unicodeTranscode(there, encoding, 'UTF-8').item()).toBe('aé中😀');
  });

  test('any bytes decode as they do in JavaScript', () => {
    const edges = [0x41, 0x80, 0x8f, 0x90, 0xa0, 0xbf, 0xc1, 0xc2, 0xe0, 0xed, 0xf0, 0xf4, 0xf5];
    const texts = edges.flatMap((a) => edges.flatMap((b) => edges.map((c) => Uint8Array.of(a, b, c, 0x80))));
    const encoded = strings.unicodeEncode(strings.unicodeDecode(binary(texts), 'UTF-8'), 'UTF-8');
    expect(encoded.data()).toEqual(texts.map((text) => new TextEncoder().encode(new TextDecoder().decode(text))));
  });

  test('bad encodings and splits are refused', () => {
    expectInvalid(() => strings.unicodeDecode('a', 'EBCDIC'), /one of UTF-8/);
    const encode = (input_splits) =>
      tf.rawOps.UnicodeEncode({ input_values: [65], input_splits, output_encoding: 'UTF-8' });
    for (const splits of [[0, 2], [1, 1], [0, 5, 1], []]) expectInvalid(() => encode(splits), /must rise from 0 to 1/);
  });
});

test('StringNGrams takes no splits at all for no tokens, as TensorFlow does', () => {
  const attrs = { separator: '|', ngram_widths: [1], left_pad: '', right_pad: '', pad_width: 0 };
  const ngramsOf = (tokens) =>
    tf.rawOps.StringNGrams({ data: binary(tokens), data_splits: ints([]), preserve_short_sequences: false, ...attrs });
  expect(ngramsOf([]).map(({ shape }) => shape)).toEqual([[0], [0]]);
  expectInvalid(() => ngramsOf(['a']), /must rise from 0 to 1/);
});

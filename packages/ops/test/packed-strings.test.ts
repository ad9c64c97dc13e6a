// The quick paths over packed strings, each beside a plain reference.
import { RE2JS } from 're2js';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectInvalid } from './modes.ts';

const { io, lookup, strings } = tf;
const binary = (values) => tf.constant(values, { dtype: 'string' });

let state = 1;
const below = (limit) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % limit;
const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const textOf = (letters, longest) => many(below(longest + 1), () => letters[below(letters.length)]).join('');

describe('strings that share their bytes out of order', () => {
  const lines = many(6000, () => textOf('aZ@[`{ é,', 20));
  const picks = many(9000, () => below(lines.length));
  const texts = picks.map((pick) => lines[pick]);
  const x = tf.constant(lines).gather(tf.constant(picks, { dtype: 'int32' }));

  test.each([
    ['lower', () => strings.lower(x), (text) => text.replaceAll('Z', 'z')],
    ['upper', () => strings.upper(x, { encoding: 'utf-8' }), (text) => text.toUpperCase()],
    ['strip', () => strings.strip(x), (text) => text.trim()],
    ['length', () => strings.length(x), (text) => Buffer.byteLength(text)],
    ['substr', () => strings.substr(x, 0, 3, { unit: 'UTF8_CHAR' }), (text) => text.slice(0, 3)],
    ['join', () => strings.join([x, '-', x], { separator: '..' }), (text) => `${text}..-..${text}`],
    ['replace', () => strings.regexReplace(x, '[^a,]+', '<\\0>'), (text) => text.replace(/[^a,]+/g, '<$&>')],
    ['Base64', () => io.encodeBase64(x), (text) => Buffer.from(text).toString('base64url')],
    ['Base64 and back', () => io.decodeBase64(io.encodeBase64(x, { pad: true })), (text) => text],
  ])('%s', (_, call, reference) => {
    expect(call().array()).toEqual(texts.map(reference));
  });

  test('split', () => {
    expect(strings.split(x, { sep: 'a,' }).toList()).toEqual(texts.map((text) => text.split('a,')));
    expect(strings.split(x).toList()).toEqual(texts.map((text) => text.match(/\S+/g) ?? []));
  });

  test('hashing', () => {
    const buckets = (given) => strings.toHashBucketFast(given, 1e9).array();
    expect(buckets(x)).toEqual(buckets(texts));
  });

  test('concat', () => {
    const parts = [tf.constant([], { dtype: 'string' }), x, tf.constant(['end'])];
    expect(tf.concat(parts, 0).array()).toEqual([...texts, 'end']);
  });
});

test.each([
  '',
  '$^',
  '^a*$',
  'a|^b|c$',
  'a^b|a$b',
  '(?i)A+b?',
  '(a|b)*a(a|b){9}',
  '(a*)*.c',
  '(?s).{2,4}',
  '[^a]*',
  '.*\\bb.*',
  '(?m)a$\\n^b',
  'a?é.*',
  '[^\\x00-\\x{10FFFF}]',
])('a full match of /%s/ agrees with the library', (pattern) => {
  const texts = [...many(3000, () => textOf('aabbcA\n é', 4)), ...many(1000, () => textOf('ab', 30))];
  const compiled = RE2JS.compile(pattern);
  expect(strings.regexFullMatch(texts, pattern).array()).toEqual(texts.map((text) => compiled.matches(text)));
});

test('a table of short and long strings follows a Map through inserts and removals', () => {
  const table = new lookup.MutableHashTable('string', 'string', 'none');
  const model = new Map();
  const someKeys = (count) => many(count, () => textOf('a\0', 12));
  for (let round = 0; round < 30; round++) {
    const [keys, values, removed] = [someKeys(400), many(400, () => textOf('xyz', 40)), someKeys(300)];
    table.insert(keys, values);
    keys.forEach((key, i) => model.set(key, values[i]));
    const earlier = table.lookup(keys);
    const expected = keys.map((key) => model.get(key));
    table.remove(removed);
    for (const key of removed) model.delete(key);
    expect(table.lookup(keys).array()).toEqual(keys.map((key) => model.get(key) ?? 'none'));
    expect(earlier.array()).toEqual(expected);
  }
  const { keys, values } = table.export();
  const exported = values.array();
  expect(new Map(keys.array().map((key, i) => [key, exported[i]]))).toEqual(model);
});

test('a table of small, negative and wide integers follows a Map', () => {
  const table = new lookup.MutableHashTable('int64', 'int32', -1);
  const model = new Map();
  const someKeys = (count) => many(count, () => BigInt(below(3000) - 200) + (below(4) === 0 ? 2n ** 32n : 0n));
  for (let round = 0; round < 30; round++) {
    const [keys, removed, asked] = [someKeys(200), someKeys(300), someKeys(2000)];
    table.insert(
      keys,
      many(200, (i) => i),
    );
    keys.forEach((key, i) => model.set(key, i));
    table.remove(removed);
    for (const key of removed) model.delete(key);
    expect(table.lookup(asked).array()).toEqual(asked.map((key) => model.get(key) ?? -1));
  }
});

test.each(['float32', 'float16', 'int8', 'int64'])(
  'a large lookup of %s rows takes either kind of default',
  (dtype) => {
    const table = new lookup.MutableHashTable('int32', dtype, tf.constant([-1, -2], { dtype }));
    const rows = (values) => tf.constant(values, { dtype });
    const present = many(100, (i) => i - 50);
    table.insert(present, rows(present.map((key) => [key, 7])));
    const keys = many(10_000, () => below(200) - 100);
    const expected = (fallback) => rows(keys.map((key) => (key >= -50 && key < 50 ? [key, 7] : fallback(key)))).data();
    expect(table.lookup(keys).data()).toEqual(expected(() => [-1, -2]));
    const defaultValue = rows(keys.map((key) => [9, key]));
    expect(table.lookup(keys, { defaultValue }).data()).toEqual(expected((key) => [9, key]));
  },
);

describe('Examples', () => {
  const features = { ids: new io.RaggedFeature('int64'), 'a longer name': new io.RaggedFeature('string') };

  test('hold integers and fields of every encoded length', () => {
    const ids = many(64, (bits) => [-(2n ** BigInt(bits)), 2n ** BigInt(bits) - 1n]);
    const lengths = [...many(16, (i) => 118 + i), ...many(16, (i) => 16_372 + i)];
    const texts = ids.map((_, i) => ['x'.repeat(lengths[i % lengths.length])]);
    const encoded = ids.map((row, i) => io.encodeExample({ ids: row, 'a longer name': texts[i] }));
    const parsed = io.parseExample(binary(encoded), features);
    expect(parsed.ids.toList()).toEqual(ids);
    expect(parsed['a longer name'].toList()).toEqual(texts);
  });

  test('that are cut short do not run on into the next', () => {
    const whole = io.encodeExample({ ids: [1n, 300n, -1n], 'a longer name': ['text'] });
    for (let length = 1; length < whole.length; length++) {
      const halves = binary([whole.slice(0, length), whole.slice(length), whole]);
      expectInvalid(() => io.parseExample(halves, features), /serialised Example/);
    }
  });
});

test('a CSV field ends with its record, and may spell the missing value with quotes', () => {
  const [column] = io.decodeCsv(['"a"', '"b""c"', '"""?"', '""""'], ['-'], { naValue: '"?' });
  expect(column.array()).toEqual(['a', 'b"c', '-', '"']);
  expectInvalid(() => io.decodeCsv(['"a', '"'], ['']), /must end with a quote/);
});

test('an empty string is no number, whatever follows it', () => {
  for (const text of ['', '-', '.', '+.', ' ']) expectInvalid(() => strings.toNumber([text, '-5']), /at 0/);
});

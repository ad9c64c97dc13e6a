import { ResourceManager, withResources } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { expectInEveryMode, expectInvalid } from './modes.ts';

const { rawOps } = tf;
const { KeyValueTensorInitializer, MutableHashTable, StaticHashTable, StaticVocabularyTable } = tf.lookup;
const staticTable = (keys, values, fallback) =>
  new StaticHashTable(new KeyValueTensorInitializer(keys, values), fallback);
const expectCode = (call, code) => expect(call).toThrow(expect.objectContaining({ code }));

test('a static table looks up dense, ragged and sparse keys', () => {
  const table = staticTable(['a', 'é', ''], [1, 2, 3], -1);
  expectInEveryMode((keys) => table.lookup(keys), [tf.constant([['é', 'x', '']])], [[2, -1, 3]]);
  expect(table.lookup(tf.strings.split(['a x', 'é'])).toList()).toEqual([[1, -1], [2]]);
  expect(table.lookup(new tf.SparseTensor([[1]], ['a'], [3])).values.array()).toEqual([1]);
  expect(table.size().item()).toBe(3n);
  expect(table.export().keys.array()).toEqual(['a', 'é', '']);
});

test('keys past 2^53 stay apart, as do strings of one hash', () => {
  const table = staticTable([2n ** 53n, 2n ** 53n + 1n], ['even', 'odd'], '?');
  expect(table.lookup([2n ** 53n + 1n, 2n ** 53n, 0n]).array()).toEqual(['odd', 'even', '?']);
  expect(staticTable(['declinate'], [1], 0).lookup(['macallums', 'declinate']).array()).toEqual([0, 1]);
});

test('a traced function changes a table in program order, on every call', () => {
  const counts = new MutableHashTable('string', 'int32', 0);
  const count = tf.function((word) => {
    const before = counts.lookup(word);
    counts.insert(word, before.add(1));
    return [before, counts.lookup(word)];
  });
  const results = ['a', 'b', 'a'].map((word) => count(tf.constant(word)).map((each) => each.item()));
  expect(results).toEqual([
    [0, 1],
    [0, 1],
    [1, 2],
  ]);
});

test('values may be vectors, with a default for each key', () => {
  const table = new MutableHashTable('int32', 'float16', [0, 0]);
  table.insert([-5], [[1, 2]]);
  expect(table.lookup([-5, 6]).array()).toEqual([
    [1, 2],
    [0, 0],
  ]);
  expect(table.lookup([6], { defaultValue: [[7, 8]] }).array()).toEqual([[7, 8]]);
  expect(table.export().keys.array()).toEqual([-5]);
  const traced = tf.function((keys) => tf.constant([...table.lookup(keys).shape]));
  expect(traced(tf.zeros([3], { dtype: 'int32' })).array()).toEqual([3, 2]);
});

test.each([
  ['int64', (id) => BigInt(id - 2000) << 28n],
  ['string', String],
])('%s keys behave as in a Map through many insertions and removals', (dtype, keyOf) => {
  tf.random.setSeed(1);
  const draw = () => [...tf.random.uniform([700], { maxval: 4000, dtype: 'int32' }).data()].map(keyOf);
  const [table, expected] = [new MutableHashTable(dtype, 'float64', -1), new Map()];
  for (let round = 0; round < 20; round++) {
    const [added, removed, asked] = [draw(), draw(), draw()];
    table.insert(
      added,
      added.map((_, i) => 1000 * round + i),
    );
    added.forEach((key, i) => expected.set(key, 1000 * round + i));
    table.remove(removed);
    for (const key of removed) expected.delete(key);
    expect(table.lookup(asked).array()).toEqual(asked.map((key) => expected.get(key) ?? -1));
  }
  const [keys, values] = Object.values(table.export()).map((each) => each.array());
  expect(new Map(keys.map((key, i) => [key, values[i]]))).toEqual(expected);
});

test('ops that name a table share it', () => {
  withResources(new ResourceManager(), () => {
    const open = (shared_name) => rawOps.HashTableV2({ shared_name, key_dtype: 'string', value_dtype: 'float32' });
    const find = (name) => rawOps.LookupTableFindV2({ table_handle: open(name), keys: 'a', default_value: 0 });
    const initialize = (values) => rawOps.InitializeTableV2({ table_handle: open('one'), keys: ['a'], values });
    initialize([4]);
    initialize([4]);
    expect(find('one').item()).toBe(4);
    expectCode(() => initialize([5]), 'FailedPrecondition');
    expectCode(() => find('other'), 'FailedPrecondition');
    expectCode(() => rawOps.LookupTableRemoveV2({ table_handle: open('one'), keys: ['a'] }), 'Unimplemented');
  });
});

test('bad entries and keys are refused', () => {
  expectCode(() => staticTable(['a', 'a'], [1, 2], 0), 'FailedPrecondition');
  expectInvalid(() => staticTable(['a', 'b'], [1], 0), /must have shape \[2\], got \[1\]/);
  expectInvalid(() => staticTable(['a'], [1], 0).lookup(tf.constant([1n])), /must be string and float32/);
  expectInvalid(() => staticTable(['a'], [1], [0, 0]).lookup(['a']), /the default must have shape/);
  expectInvalid(() => new StaticVocabularyTable(new KeyValueTensorInitializer(['a'], [0]), 1), /must be int64/);
});

// Each file in cases/ exports a table from op name to a list of cases. A case is the op's arguments. Under `$` it may
// hold options for the checker, and `call`, which is given the op and the arguments, for an op that needs wrapping.
import { INEXACT, mapTensors, tensorsIn } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { isFixed } from './cases/inputs.ts';

const tables = import.meta.glob('./cases/*.cases.ts', { eager: true, import: 'default' });
const TABLE = Object.assign({}, ...Object.values(tables));

const takesFloats = ({ op }) => op.signature.inputs.some(([, { dtypes }]) => dtypes.some((d) => INEXACT.includes(d)));
const isSource = (tensor) => ['float64', 'complex128'].includes(tensor.dtype) && !isFixed(tensor);

test('every op that takes floats has an entry', () => {
  const missing = Object.keys(tf.rawOps).filter((name) => takesFloats(tf.rawOps[name]) && !(name in TABLE));
  expect(missing).toEqual([]);
});

test.each(Object.keys(TABLE).filter((name) => TABLE[name].length > 0))('%s has derivatives of two orders', (name) => {
  for (const { $: { call = (op, args) => op(args), ...options } = {}, ...args } of TABLE[name]) {
    const sources = tensorsIn(args).filter(isSource);
    const fn = (...moved) =>
      call(
        tf.rawOps[name],
        mapTensors(args, (tensor) => moved[sources.indexOf(tensor)] ?? tensor),
      );
    expect(sources).not.toHaveLength(0);
    expect(tensorsIn(fn(...sources)).some(({ dtype }) => INEXACT.includes(dtype))).toBe(true);
    expect(tf.checkGradients(fn, sources, { order: 2, ...options })).toBeLessThanOrEqual(1e-6);
  }
});

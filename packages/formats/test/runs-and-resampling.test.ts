import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { wave } from './models.ts';

const rows = (x) => tf.RaggedTensor.fromRowLengths(x, [1, 0, 3]);

test.each([
  ['repeat', [-1, 2], (x) => x.repeat(tf.range(tf.shape(x).gather(0)), { axis: 0 })],
  ['clipByValue', [-1, 2], (x) => x.clipByValue(-0.5, [0.2, 0.9])],
  ['ragged.concat', [4, 2], (x) => tf.ragged.concat([rows(x), rows(x.square())], 1).flatValues],
  ['toTensor', [4, 2], (x) => rows(x).toTensor({ shape: [3, 2, 2] })],
  ['resize', [4, 2], (x) => tf.image.resize(x.reshape([1, 4, 2, 1]), [3, 5], { method: 'area' })],
])('%s and its gradient survive a round trip', (_, shape, forward) => {
  const slope = tf.grad((x) => forward(x).square());
  const graph = new tf.Graph();
  const x = graph.placeholder('float32', shape, { name: 'x' });
  const result = graph.build(() => slope(x));
  const copy = tf.importGraphDef(tf.exportGraphDef(graph));
  const actual = new tf.Session(copy).run(result.name, { feeds: { x: wave([4, 2]) } });
  expect(
    actual
      .subtract(slope(wave([4, 2])))
      .abs()
      .reduceMax()
      .item(),
  ).toBeLessThan(1e-5);
});

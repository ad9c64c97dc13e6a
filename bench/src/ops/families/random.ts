import * as tf from 'tensorloom';
import { floats, ints, opCase, type OpCase } from '../case.ts';

/** A draw of 16 samples or of a million. `peer` is the call in `tf.random`, with `shape` in place of the shape. */
function drawing(name: string, draw: (shape: number[], seed: tf.Tensor) => tf.Tensor, peer: string): OpCase {
  return opCase(
    name,
    () => ({ seed: ints([2], 1000) }),
    ({ seed }, by) => draw(by([4, 4], [1000, 1000]), seed),
    `tf.random.${peer.replace('shape', 'by([4, 4], [1000, 1000])')}`,
  );
}

export default [
  drawing('uniform', (shape) => tf.random.uniform(shape, { minval: -1, maxval: 1 }), 'uniform(shape, -1, 1)'),
  drawing(
    'uniform integers',
    (shape) => tf.random.uniform(shape, { maxval: 100, dtype: 'int32' }),
    'uniform(shape, 0, 100, tf.int32)',
  ),
  drawing('normal', (shape) => tf.random.normal(shape), 'normal(shape)'),
  drawing('truncatedNormal', (shape) => tf.random.truncatedNormal(shape), 'truncated_normal(shape)'),
  drawing('statelessUniform', tf.random.statelessUniform, 'stateless_uniform(shape, seed)'),
  drawing('statelessTruncatedNormal', tf.random.statelessTruncatedNormal, 'stateless_truncated_normal(shape, seed)'),
  drawing('gamma', (shape) => tf.random.gamma(shape, 2.5), 'gamma(shape, 2.5)'),
  drawing('poisson', (shape) => tf.random.poisson(shape, 4), 'poisson(shape, 4.0)'),
  opCase(
    'categorical',
    (by) => ({ x: floats(by([1, 10], [32, 32_000])) }),
    ({ x }) => tf.random.categorical(x, 1),
    'tf.random.categorical(x, 1)',
  ),
  opCase(
    'shuffle',
    (by) => ({ x: floats(by([8, 2], [60_000, 16])) }),
    ({ x }) => tf.random.shuffle(x),
    'tf.random.shuffle(x)',
  ),
];

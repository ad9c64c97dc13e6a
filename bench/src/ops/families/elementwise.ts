import * as tf from 'tensorloom';
import { floats, ints, opCase, positives, type BySize, type OpCase } from '../case.ts';

const shape = (by: BySize): number[] => by([4, 8], [1500, 1100]);

function unary(name: keyof typeof tf.math & string): OpCase {
  const fn = tf.math[name] as (x: tf.Tensor) => tf.Tensor;
  return opCase(
    name,
    (by) => ({ x: positives(shape(by)) }),
    ({ x }) => fn(x),
    `tf.math.${name}(x)`,
  );
}

function binary(name: keyof typeof tf.math & string): OpCase {
  const fn = tf.math[name] as (x: tf.Tensor, y: tf.Tensor) => tf.Tensor;
  const inputs = (by: BySize): Record<'x' | 'y', tf.Tensor> => ({ x: positives(shape(by)), y: positives(shape(by)) });
  return opCase(name, inputs, ({ x, y }) => fn(x, y), `tf.math.${name}(x, y)`);
}

export default [
  ...(['exp', 'log', 'tanh', 'sin', 'tan', 'atan', 'asinh', 'rsqrt', 'erf', 'lgamma', 'digamma', 'floor'] as const).map(
    unary,
  ),
  ...(['add', 'divide', 'pow', 'maximum', 'greater', 'floormod', 'atan2', 'xlogy'] as const).map(binary),
  opCase(
    'multiply by a row',
    (by) => ({ x: floats(shape(by)), y: floats(shape(by).slice(1)) }),
    ({ x, y }) => tf.multiply(x, y),
    'tf.multiply(x, y)',
  ),
  opCase(
    'exp, float64',
    (by) => ({ x: floats(shape(by)).cast('float64') }),
    ({ x }) => tf.exp(x),
    'tf.exp(x)',
  ),
  opCase(
    'add, float16',
    (by) => ({ x: floats(shape(by)).cast('float16') }),
    ({ x }) => tf.add(x, x),
    'tf.add(x, x)',
  ),
  opCase(
    'multiply, complex64',
    (by) => ({ x: tf.complex(floats(shape(by)), floats(shape(by))) }),
    ({ x }) => tf.multiply(x, x),
    'tf.multiply(x, x)',
  ),
  opCase(
    'floordiv, int32',
    (by) => ({ x: ints(shape(by), 1e6) }),
    ({ x }) => tf.math.floordiv(x, 7),
    'tf.math.floordiv(x, 7)',
  ),
  opCase(
    'bitwiseXor',
    (by) => ({ x: ints(shape(by), 1e6) }),
    ({ x }) => tf.bitwise.bitwiseXor(x, 85),
    'tf.bitwise.bitwise_xor(x, 85)',
  ),
  opCase(
    'clipByValue',
    (by) => ({ x: floats(shape(by)) }),
    ({ x }) => tf.clipByValue(x, -1, 1),
    'tf.clip_by_value(x, -1, 1)',
  ),
  opCase(
    'addN',
    (by) => ({ x: floats(shape(by)), y: floats(shape(by)), z: floats(shape(by)) }),
    ({ x, y, z }) => tf.addN([x, y, z]),
    'tf.add_n([x, y, z])',
  ),
];

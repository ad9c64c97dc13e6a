import * as tf from 'tensorloom';
import { floats, opCase, type BySize, type OpCase } from '../case.ts';

const square = (by: BySize, order = 512): number[] => by([4, 4], [order, order]);
const manyTiny = (by: BySize): number[] => by([2, 4, 4], [10000, 4, 4]);

function positiveDefinite(shape: number[]): tf.Tensor {
  const a = floats(shape);
  return tf.matmul(a, a, { transposeB: true }).add(tf.eye(shape[shape.length - 1]));
}

function ofMatrix(
  name: 'cholesky' | 'inv' | 'det' | 'slogdet' | 'qr' | 'svd' | 'eigh' | 'expm' | 'sqrtm',
  make: (by: BySize) => tf.Tensor,
  label: string = name,
): OpCase {
  return opCase(
    label,
    (by) => ({ a: make(by) }),
    ({ a }) => (tf.linalg[name] as (a: tf.Tensor) => unknown)(a),
    `tf.linalg.${name}(a)`,
  );
}

export default [
  opCase(
    'matmul',
    (by) => ({ a: floats(square(by)), b: floats(square(by)) }),
    ({ a, b }) => tf.matmul(a, b),
    'tf.matmul(a, b)',
  ),
  opCase(
    'einsum attention',
    (by) => ({ q: floats(by([1, 4, 2, 4], [8, 128, 8, 64])), k: floats(by([1, 4, 2, 4], [8, 128, 8, 64])) }),
    ({ q, k }) => tf.einsum('bqhd,bkhd->bhqk', q, k),
    "tf.einsum('bqhd,bkhd->bhqk', q, k)",
  ),
  opCase(
    'norm',
    (by) => ({ a: floats(square(by, 1024)) }),
    ({ a }) => tf.norm(a, { axis: -1 }),
    'tf.norm(a, axis=-1)',
  ),
  opCase(
    'solve',
    (by) => ({ a: floats(square(by)), b: floats(by([4, 1], [512, 16])) }),
    ({ a, b }) => tf.linalg.solve(a, b),
    'tf.linalg.solve(a, b)',
  ),
  opCase(
    'triangularSolve',
    (by) => ({ a: tf.linalg.cholesky(positiveDefinite(square(by))), b: floats(square(by)) }),
    ({ a, b }) => tf.linalg.triangularSolve(a, b),
    'tf.linalg.triangular_solve(a, b)',
  ),
  opCase(
    'lstsq',
    (by) => ({ a: floats(by([8, 3], [4096, 128])), b: floats(by([8, 1], [4096, 4])) }),
    ({ a, b }) => tf.linalg.lstsq(a, b),
    'tf.linalg.lstsq(a, b)',
  ),
  ofMatrix('cholesky', (by) => positiveDefinite(square(by))),
  ofMatrix('inv', (by) => floats(square(by))),
  ofMatrix('inv', (by) => positiveDefinite(manyTiny(by)), 'inv of many'),
  ofMatrix('slogdet', (by) => floats(square(by))),
  ofMatrix('qr', (by) => floats(square(by))),
  ofMatrix('svd', (by) => floats(square(by, 256))),
  ofMatrix('svd', (by) => floats(manyTiny(by)), 'svd of many'),
  ofMatrix('eigh', (by) => positiveDefinite(square(by, 256))),
  ofMatrix('expm', (by) => floats(square(by, 256)).multiply(0.1)),
  ofMatrix('sqrtm', (by) => positiveDefinite(square(by, 128))),
];

import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const x = tf.ones([64, 128]);
const vector = tf.ones([128]);

/** The kind of each step of the plan. */
function steps(fn, ...args) {
  return (
    tf
      .function(fn)
      .explain(...args)
      .match(/^(?!plan)\w+/gm) ?? []
  );
}

const arenaBytes = (fn, ...args) => Number(/arena of (\d+)/.exec(tf.function(fn).explain(...args))[1]);

test('elementwise work, broadcasts, reshapes and transposes are one loop', () => {
  expect(
    steps(
      (a, b) =>
        a
          .transpose()
          .reshape([128, 8, 8])
          .exp()
          .reshape([128, 64])
          .add(b.reshape([128, 1]))
          .relu(),
      x,
      vector,
    ),
  ).toEqual(['loop']);
});

test('softmax and layer normalisation are one loop each, forward and backward', () => {
  const layerNorm = (a, gamma) => tf.nn.normalize(a, [-1], 1e-3).normalized.multiply(gamma);
  expect(steps((a) => a.softmax(), x)).toEqual(['loop']);
  expect(steps(layerNorm, x, vector)).toEqual(['loop']);
  expect(
    steps(
      tf.grad(([a, gamma]) => layerNorm(a, gamma).square()),
      [x, vector],
    ),
  ).toEqual(['loop']);
});

test('an optimizer update is one loop, in place', () => {
  const [w, m, v] = [0, 1, 2].map(() => new tf.Variable(x));
  const adam = (g) => {
    m.assignAdd(g.subtract(m).multiply(0.1));
    v.assignAdd(g.square().subtract(v).multiply(0.001));
    w.assignSub(m.divide(v.sqrt().add(1e-7)));
  };
  expect(tf.function(adam).explain(x)).toMatch(/^plan: 1 steps, 4 inputs, 0 outputs, arena of 0 bytes/);
});

test('a matrix product takes transposes for free, and its gradient reuses the forward pass', () => {
  expect(steps((a) => a.matmul(a.transpose()), x)).toEqual(['matmul']);
  const products = steps(
    tf.valueAndGrad((a) => a.matmul(a, { transposeB: true }).tanh()),
    x,
  );
  expect(products.filter((kind) => kind === 'matmul')).toHaveLength(3);
});

test('common subexpressions are merged, dead code is dropped, and shapes and constants are folded', () => {
  const wasteful = (a) => {
    a.matmul(a, { transposeA: true });
    return a.exp().add(a.exp()).multiply(tf.size(a).cast('float32').sqrt().square());
  };
  const listing = tf.function(wasteful).explain(tf.ones([4, 4]));
  expect(listing.match(/= \w+/g)).toEqual(['= load', '= 16', '= exp', '= add', '= multiply', '= store']);
});

test('no rewrite loses a NaN, an infinity or the sign of zero', () => {
  const fn = tf.function((a) => [a.multiply(0), a.subtract(a), a.add(0), a.multiply(1)]);
  expect(fn(tf.constant([Infinity, -0])).map((each) => each.array())).toEqual([
    [NaN, -0],
    [NaN, 0],
    [Infinity, 0],
    [Infinity, -0],
  ]);
});

test('half types stay in float32 within a loop, but a cast rounds', () => {
  const big = tf.constant(60000, { dtype: 'float16' });
  expect(
    tf
      .function((a) => a.multiply(2).divide(4))(big)
      .item(),
  ).toBe(30000);
  expect(
    tf
      .function((a) => a.cast('float16').cast('float32'))(tf.constant(1.0001))
      .item(),
  ).toBe(1);
});

test('intermediates share memory by liveness', () => {
  const square = tf.ones([128, 128]);
  const deep = (a) => Array.from({ length: 30 }).reduce((y) => y.matmul(a).tanh(), a);
  expect(arenaBytes(deep, square)).toBe(2 * 128 * 128 * 4);
});

test('a scatter that gives a result starts from a base made in its place', () => {
  const place = (updates) => tf.scatterNd([[5], [9]], updates, [100_000]);
  expect(arenaBytes(place, tf.ones([2]))).toBeLessThan(100_000);
  expect(
    tf
      .function(place)(tf.ones([2]))
      .reduceSum()
      .item(),
  ).toBe(2);
});

test.each(['float16', 'bfloat16'])('an empty %s operand of a kernel is widened with no loop', (dtype) => {
  const [wide, tall] = [tf.zeros([2, 0], { dtype }), tf.zeros([0, 1], { dtype })];
  const none = tf.grad((x) => x.gather(tf.zeros([0], { dtype: 'int32' })));
  expect([wide.matmul(tall).array(), none(tf.ones([2], { dtype })).array()]).toEqual([
    [[0], [0]],
    [0, 0],
  ]);
});

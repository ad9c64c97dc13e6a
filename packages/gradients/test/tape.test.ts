import { defineOp, input } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';

const failsWith = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });
const f64 = (values) => tf.constant(values, { dtype: 'float64' });

describe.each([
  ['eagerly', (fn) => fn],
  ['while tracing', (fn) => tf.function(fn)],
])('%s', (_, wrap) => {
  test('paths and targets are summed, and an unconnected source gives null', () => {
    const run = wrap((x, unused) => {
      const tape = new tf.GradientTape();
      tape.watch([x, unused]);
      const targets = tape.record(() => [x.multiply(x), x.multiply(3), x]);
      return tape.gradient(targets, { x, unused });
    });
    const { x, unused } = run(tf.constant([1, 2]), tf.constant(0));
    expect([x.array(), unused]).toEqual([[6, 8], null]);
  });

  test('unconnected sources can be zeros, and seeds weigh the target', () => {
    const run = wrap((x, y) => {
      const tape = new tf.GradientTape();
      tape.watch([x, y]);
      const z = tape.record(() => x.square().add(tf.stopGradient(y)));
      return tape.gradient(z, [x, y], { outputGradients: [10, 100], unconnectedGradients: 'zero' });
    });
    expect(run(tf.constant([1, 2]), tf.constant([5, 5])).map((g) => g.array())).toEqual([
      [20, 400],
      [0, 0],
    ]);
  });

  test('trainable variables are watched, at the value they had when read', () => {
    const [w, frozen] = [new tf.Variable(3), new tf.Variable(2, { trainable: false })];
    const run = wrap(() => {
      const tape = new tf.GradientTape();
      const y = tape.record(() => w.multiply(w).multiply(frozen));
      w.assign(100);
      frozen.assignAdd(1);
      return tape.gradient(y, [w, frozen]);
    });
    const [dw, dFrozen] = run();
    expect([dw.item(), dFrozen, w.item()]).toEqual([12, null, 100]);
  });

  test('derivatives nest to the fourth order', () => {
    const fourth = wrap(tf.grad(tf.grad(tf.grad(tf.grad((x) => tf.nn.softplus(x).add(x.pow(5)))))));
    expect(fourth(f64(0)).item()).toBeCloseTo(-1 / 8, 12);
  });

  test('an inner derivative does not mistake the outer use of its argument for its own', () => {
    const run = wrap(tf.grad((x) => x.multiply(tf.grad((y) => x.add(y))(x))));
    expect(run(tf.constant(1)).item()).toBe(1);
  });

  test('gathering rows of a variable has a sparse gradient', () => {
    const table = new tf.Variable(tf.ones([5, 2]));
    const run = wrap((ids) =>
      tf.grad((t) =>
        t
          .gather(ids)
          .multiply(2)
          .reduceSum()
          .add(t.gather([4]).reduceSum()),
      )(table),
    );
    const gradient = run(tf.constant(Int32Array.of(1, 1, 3)));
    expect(gradient).toBeInstanceOf(tf.IndexedSlices);
    expect(gradient.values.shape).toEqual([4, 2]);
    expect(gradient.reduceSum({ axis: 1 }).array()).toEqual([0, 8, 0, 4, 2]);
  });

  test('jacobian, batchJacobian and hessian', () => {
    const x = f64([
      [1, 2],
      [3, 4],
    ]);
    const product = (v) => v.reduceProd({ axis: -1 });
    expect(wrap(tf.jacobian(product))(x).array()).toEqual([
      [
        [2, 1],
        [0, 0],
      ],
      [
        [0, 0],
        [4, 3],
      ],
    ]);
    expect(wrap(tf.hessian(product))(f64([2, 0, 5])).array()).toEqual([
      [0, 5, 0],
      [5, 0, 2],
      [0, 2, 0],
    ]);
    const perExample = wrap((v) => {
      const tape = new tf.GradientTape();
      tape.watch(v);
      return tape.batchJacobian(
        tape.record(() => v.square()),
        v,
      );
    });
    expect(perExample(x).array()).toEqual([
      [
        [2, 0],
        [0, 4],
      ],
      [
        [6, 0],
        [0, 8],
      ],
    ]);
  });

  test('forward mode, alone, nested and over reverse mode', () => {
    const cube = (x) => x.pow(3);
    const run = wrap((x, t) => {
      const first = (v) => tf.jvp(cube, v, t).tangent;
      return [first(x), tf.jvp(first, x, t).tangent, tf.jvp(tf.grad(cube), x, t).tangent];
    });
    expect(run(f64(2), f64(10)).map((each) => each.item())).toEqual([120, 1200, 120]);
  });

  test('an accumulator follows variables, adds a second tangent and gives null for what it never saw', () => {
    const w = new tf.Variable([1, 2]);
    const run = wrap((other) => {
      const accumulator = new tf.ForwardAccumulator(w, tf.constant([1, 0]));
      accumulator.watch(w, tf.constant([0, 1]));
      return accumulator.jvp(accumulator.record(() => [w.square().reduceSum(), other.exp()]));
    });
    const [tangent, none] = run(tf.constant(1));
    expect([tangent.item(), none]).toEqual([6, null]);
  });
});

describe.each([
  ['eagerly', (fn) => tf.grad(fn)],
  ['inside a function', (fn) => tf.function(tf.grad(fn))],
  ['around a function', (fn) => tf.grad(tf.function(fn))],
])('%s', (_, gradientOf) => {
  test('a custom gradient replaces the real one', () => {
    const passThrough = tf.customGradient((x) => ({ value: x.exp(), gradient: (dy) => dy }));
    expect(gradientOf(passThrough)(tf.constant(1)).item()).toBe(1);
  });

  test('a custom gradient may close over values of its own, and be differentiated', () => {
    const log1pExp = tf.customGradient((x) => {
      const slope = x.sigmoid();
      return { value: x.exp().log1p(), gradient: (dy) => dy.multiply(slope) };
    });
    expect(gradientOf(log1pExp)(tf.constant(200)).item()).toBe(1);
    expect(tf.grad(gradientOf(log1pExp))(tf.constant(0)).item()).toBe(0.25);
  });

  test('a custom gradient answers for the variables it reads', () => {
    const w = new tf.Variable(3);
    const scaled = (gradient) => tf.customGradient((x) => ({ value: x.multiply(w), gradient }));
    expect(gradientOf(() => scaled((dy) => [null, dy.multiply(7)])(tf.constant(2)))(w).item()).toBe(7);
    expect(() => gradientOf(() => scaled((dy) => dy)(tf.constant(2)))(w)).toThrow(
      failsWith('InvalidArgument', /1 variables/),
    );
  });

  test.each([
    ['plain', (fn) => fn],
    ['recomputed', tf.recomputeGrad],
  ])('%s: no draw or assignment is repeated', (_, wrap) => {
    const calls = new tf.Variable(0, { trainable: false });
    const kept = new tf.Variable(tf.zeros([64]), { trainable: false });
    const noisy = wrap((x) => {
      const y = tf.nn.dropout(x, 0.5);
      calls.assignAdd(1);
      kept.assign(y);
      return y.square();
    });
    const gradient = gradientOf(noisy)(tf.ones([64]));
    expect(gradient.array()).toEqual(kept.multiply(4).array());
    expect([calls.item(), new Set(gradient.data()).size]).toEqual([1, 2]);
  });

  test('recomputation reaches variables and captured tensors, at two orders', () => {
    const w = new tf.Variable(f64([0.5, -1]));
    const loss = (wrap) => (x) => wrap(() => x.multiply(w).tanh().multiply(x))();
    const [plain, again] = [(fn) => fn, tf.recomputeGrad].map((wrap) => [
      gradientOf(() => loss(wrap)(f64([1, 2])))(w),
      tf.grad(gradientOf(loss(wrap)))(f64([1, 2])),
    ]);
    plain.forEach((expected, i) => expect(again[i].subtract(expected).abs().reduceMax().item()).toBeLessThan(1e-12));
  });
});

test('recomputation holds no intermediates, eagerly or in a plan', () => {
  const deep = (x) => [1, 2, 3, 4].reduce((y) => y.matmul(y).tanh(), x);
  const products = (fn) =>
    tf
      .function(tf.valueAndGrad(fn))
      .explain(tf.ones([8, 8]))
      .match(/^matmul/gm).length;
  expect([products(deep), products(tf.recomputeGrad(deep))]).toEqual([12, 16]);

  const heldBy = (fn) => {
    // A new one each time, since the backend keeps a packed copy of an operand that it reads twice.
    const x = tf.ones([512, 512]);
    const before = tf.memory({ collect: true }).liveBytes;
    using tape = new tf.GradientTape();
    tape.watch(x);
    tape.record(() => fn(x));
    return Math.round((tf.memory({ collect: true }).liveBytes - before) / 2 ** 20);
  };
  expect(heldBy(deep)).toBe(4);
  expect(heldBy(tf.recomputeGrad(deep))).toBeLessThanOrEqual(1);
});

test('a tape holds its own handles, so tensors may be disposed of before the gradient', () => {
  const x = tf.constant([1, 2]);
  const tape = new tf.GradientTape();
  tape.watch(x);
  const y = tape.record(() => {
    using squared = x.square();
    return squared.multiply(squared);
  });
  expect(tape.gradient(y, x).array()).toEqual([4, 32]);
});

test('only a persistent tape gives a second gradient', () => {
  const x = new tf.Variable(3);
  const [once, persistent] = [new tf.GradientTape(), new tf.GradientTape({ persistent: true })];
  const y = once.record(() => persistent.record(() => x.square()));
  expect([once, persistent, persistent].map((tape) => tape.gradient(y, x).item())).toEqual([6, 6, 6]);
  expect(() => once.gradient(y, x)).toThrow(failsWith('FailedPrecondition', /persistent/));
});

test('an op with no gradient is an error until one is registered, and only once', () => {
  const Double = defineOp('DoubleOnHost', {
    inputs: { x: input.tensor('float32') },
    infer: ({ x }) => x.type,
    host: ({ x }) =>
      tf.constant(
        x.data().map((value) => 2 * value),
        { shape: x.shape },
      ),
  });
  const gradient = () => tf.grad((x) => Double({ x }))(tf.constant([1]));
  const register = () => tf.registerGradient(Double, (_, { gradient: dy }) => ({ x: () => dy.multiply(2) }));
  expect(gradient).toThrow(failsWith('NotFound', /DoubleOnHost/));
  register();
  expect(gradient().array()).toEqual([2]);
  expect(register).toThrow(failsWith('AlreadyExists', /DoubleOnHost/));
});

test('misuse is refused', () => {
  const x = tf.constant([1, 2]);
  const tape = () => new tf.GradientTape();
  expect(() => tape().watch(tf.range(3))).toThrow(failsWith('InvalidArgument', /must be float or complex, got int32/));
  expect(() => tape().gradient(x, x, { outputGradients: [1, 2, 3] })).toThrow(
    failsWith('InvalidArgument', /float32\[2\]/),
  );
  expect(() => tape().record(async () => x)).toThrow(failsWith('InvalidArgument', /synchronous/));
  const wrongShape = tf.customGradient((v) => ({ value: v.square(), gradient: () => tf.constant(1) }));
  expect(() => tf.grad(wrongShape)(x)).toThrow(failsWith('InvalidArgument', /must be float32\[2\], got float32\[\]/));
});

test('the checker accepts a right gradient and names a wrong one', () => {
  const x = f64([0.3, -0.7, 0]);
  expect(tf.checkGradients((v) => v.sin(), [x], { order: 3 })).toBeLessThan(1e-8);
  expect(
    tf
      .numericalGradient((v) => v.sin(), x)
      .subtract(x.cos())
      .abs()
      .reduceMax()
      .item(),
  ).toBeLessThan(1e-8);
  const firstOrderOnly = tf.customGradient((v) => ({
    value: v.sin(),
    gradient: (dy) => dy.multiply(tf.stopGradient(v.cos())),
  }));
  expect(tf.checkGradients(firstOrderOnly, [x])).toBeLessThan(1e-8);
  expect(() => tf.checkGradients(firstOrderOnly, [x], { order: 2 })).toThrow(
    /reverse-over-reverse derivative by input 0/,
  );
  expect(() => tf.checkGradients((v) => v, [tf.constant(1)])).toThrow(failsWith('InvalidArgument', /float64/));
});

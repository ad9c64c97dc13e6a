import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { floats, ints, uniform } from './cases/inputs.ts';

const repeat = (count, step, state) =>
  tf
    .whileLoop(
      (i) => i.less(count),
      (i, ...rest) => [i.add(1), ...step(i, ...rest)],
      [ints(0), ...state],
    )
    .slice(1);

const PROGRAMS = {
  'a branch': (x, w) =>
    [1, -1].map((sign) =>
      tf.cond(
        x.reduceSum().multiply(sign).greater(0),
        () => x.multiply(w).sin(),
        () => w.square(),
      ),
    ),
  'a switch': (x, w) => tf.switchCase(x.reduceSum().greater(100).cast('int32'), [() => x.exp(), () => w]),
  'a loop': (x, w) => repeat(3, (_, y) => [y.multiply(w).tanh()], [x]),
  'a loop that never runs': (x, w) => repeat(0, (_, y) => [y.multiply(w)], [x.square()]),
  'a loop whose gradient spreads between values': (x, w) =>
    repeat(4, (_, a, b, c) => [b.sin(), c, a.multiply(c)], [x, w, x])[0],
  'a loop that grows': (x, w) => repeat(2, (_, y) => [tf.concat([y.cos(), w], 0)], [x]),
  'a loop that gathers': (x, w) => repeat(3, (i, y) => [y.multiply(w.gather(i))], [x]),
  'nested loops and a branch': (x, w) =>
    repeat(
      2,
      (i, y) =>
        repeat(
          i.add(1),
          (j, z) => [
            tf.cond(
              j.equal(0),
              () => z.multiply(w),
              () => z.sin(),
            ),
          ],
          [y],
        ),
      [x],
    ),
  scan: (x, w) => tf.scan((state, element) => state.multiply(w).add(element).tanh(), x, { initializer: w }),
  'mapFn within mapFn': (x, w) => tf.mapFn((a) => tf.mapFn((b) => a.multiply(b).sin(), w), x),
  'a loop that reads what it wrote': (x, w) => {
    const start = new tf.TensorArray('float64', { size: 1, dynamicSize: true }).write(0, x);
    return repeat(2, (i, array) => [array.write(i.add(1), array.read(i).multiply(array.read(0)).add(w))], [
      start,
    ])[0].stack();
  },
  'a call': (x, w) => tf.callFunction(tf.function((a, b) => a.multiply(b).sin()).trace(x, x).graphFunction, [x, w]),
};

describe.each(Object.entries(PROGRAMS))('%s', (_, program) => {
  const inputs = [uniform([3]), uniform([3])];

  test('has derivatives of two orders around a function', () => {
    expect(tf.checkGradients(tf.function(program), inputs, { order: 2 })).toBeLessThan(1e-6);
  });

  test('has the same third derivative inside a function as eagerly', () => {
    const deeper = (fn) => (both) =>
      tf.addN(
        tf
          .grad(fn)(both)
          .map((each) => each.sin()),
      );
    const third = deeper(deeper(deeper(([x, w]) => tf.addN([program(x, w)].flat().map((y) => y.reduceSum())))));
    expect(tf.function(third)(inputs).subtract(third(inputs)).abs().reduceMax().item()).toBeLessThan(1e-10);
  });
});

describe.each([
  ['inside a function', (fn) => tf.function(tf.grad(fn))],
  ['around a function', (fn) => tf.grad(tf.function(fn))],
])('%s', (_, gradientOf) => {
  test('the gradient of a loop sees each draw and each value of a variable as it was', () => {
    const w = new tf.Variable(floats([1, 2, 3, 4, 5, 6, 7, 8]));
    const calls = new tf.Variable(floats(1), { trainable: false });
    const noisy = (y) => tf.nn.dropout(y.multiply(w), 0.25).multiply(calls.assignAdd(1));
    const loss = () =>
      repeat(
        3,
        (i, y) => [
          tf.cond(
            i.notEqual(1),
            () => noisy(y),
            () => y.sin(),
          ),
        ],
        [tf.onesLike(w)],
      )[0];
    const [want, got] = [tf.grad(loss), gradientOf(loss)].map((gradient) => {
      tf.random.setSeed(5);
      calls.assign(1);
      return [...gradient(w).data(), calls.item()];
    });
    got.forEach((value, index) => expect(value).toBeCloseTo(want[index], 9));
    expect(got.at(-1)).toBe(3);
  });

  test('a custom gradient holds inside a loop', () => {
    const doubled = tf.customGradient((x) => ({ value: x.add(1), gradient: (dy) => dy.multiply(x) }));
    expect(gradientOf((x) => repeat(3, (_, y) => [doubled(y)], [x])[0])(floats(2)).item()).toBe(24);
  });
});

test('what a loop or branch only reads for its decision is unconnected', () => {
  const run = tf.function((x, limit) => {
    const tape = new tf.GradientTape();
    tape.watch([x, limit]);
    const y = tape.record(
      () =>
        tf.whileLoop(
          (v) => v.less(limit),
          (v) => [
            tf.cond(
              limit.greater(0),
              () => v.square(),
              () => v,
            ),
          ],
          [x],
        )[0],
    );
    return tape.gradient(y, [x, limit]);
  });
  const [dx, dLimit] = run(floats(2), floats(10));
  expect([dx.item(), dLimit]).toEqual([32, null]);
});

test('a raw While is run again for its gradient, unless that would repeat a draw', () => {
  const types = [{ dtype: 'float64', shape: [] }];
  const cond = tf.GraphFunction.trace(types, ([x]) => [x.less(10)]);
  const through = (step) =>
    tf.grad((x) => tf.rawOps.While({ input: [x], cond, body: tf.GraphFunction.trace(types, step) })[0][0]);
  expect(through(([x]) => [x.square()])(floats(2)).item()).toBe(32);
  const noisy = through(([x]) => [x.add(tf.random.uniform([], { dtype: 'float64' }))]);
  expect(() => noisy(floats(2))).toThrow(expect.objectContaining({ code: 'Unimplemented' }));
});

import * as tf from 'tensorloom';
import { describe, expect, test, vi } from 'vitest';

const int = (value) => tf.constant(value, { dtype: 'int32' });
const values = (structure) => (Array.isArray(structure) ? structure.map(values) : structure.array());
const failsWith = (message) =>
  expect.objectContaining({ code: 'InvalidArgument', message: expect.stringMatching(message) });

describe.each([
  ['eagerly', (fn) => fn],
  ['traced', (fn) => tf.function(fn)],
])('%s', (_, wrap) => {
  test('cond runs only the branch that is taken, effects and errors included', () => {
    const count = new tf.Variable(0);
    const run = wrap((x, i) =>
      tf.cond(
        x.reduceSum().greater(0),
        () => ({ y: x.gather(i), n: count.assignAdd(1) }),
        () => ({ y: x.reduceMin(), n: -1 }),
      ),
    );
    const call = (x, i) => values(Object.values(run(tf.constant(x), int(i))));
    expect([call([1, 2], 1), call([-1, -2], 9), call([3, 4], 0)]).toEqual([
      [2, 1],
      [-2, -1],
      [3, 2],
    ]);
    expect(() => call([1, 2], 9)).toThrow(failsWith(/index must be/));
  });

  test('branches may differ in shape, hold strings, or be invalid for shapes that never reach them', () => {
    const run = wrap((flag, x) =>
      tf.cond(
        flag,
        () => [x, 'whole'],
        () => [x.slice([0], [1]), 'head'],
      ),
    );
    expect([true, false].map((flag) => values(run(tf.constant(flag), tf.ones([2]))))).toEqual([
      [[1, 1], 'whole'],
      [[1], 'head'],
    ]);
    const pairs = (x, even) =>
      tf.cond(
        even,
        () => x.reshape([-1, 2]).reduceSum(),
        () => x.reduceSum().negative(),
      );
    const any = tf.function(pairs, {
      inputSignature: [
        { dtype: 'float32', shape: [-1] },
        { dtype: 'bool', shape: [] },
      ],
    });
    expect([any(tf.ones([3]), false).item(), any(tf.ones([4]), true).item()]).toEqual([-3, 4]);
  });

  test('switchCase and case pick by index and by the first predicate', () => {
    const byIndex = wrap((i) => tf.switchCase(i, [() => 10, () => 11], { default: () => 99 }));
    expect([0, 1, 2, -1].map((i) => byIndex(int(i)).item())).toEqual([10, 11, 99, 99]);
    const byTest = (options) =>
      wrap((x) =>
        tf.case(
          [
            [x.greater(5), () => x],
            [x.greater(0), () => x.negative()],
          ],
          options,
        ),
      );
    expect([7, 2, -3].map((x) => byTest({ default: () => 0 })(tf.constant(x)).item())).toEqual([7, -2, 0]);
    expect(() => byTest()(tf.constant(-3))).toThrow(failsWith(/a predicate must hold/));
    expect(() => byTest({ exclusive: true })(tf.constant(7))).toThrow(failsWith(/at most one/));
  });

  test('a loop tests first, swaps its values safely, and stops at maximumIterations', () => {
    const fibonacci = (options) =>
      wrap(
        (n) =>
          tf.whileLoop(
            (i) => i.less(n),
            (i, { a, b }) => [i.add(1), { a: b, b: a.add(b) }],
            [int(0), { a: 0, b: 1 }],
            options,
          )[1].a,
      );
    expect([0, 1, 10].map((n) => fibonacci()(int(n)).item())).toEqual([0, 1, 55]);
    expect(fibonacci({ maximumIterations: 6 })(int(10)).item()).toBe(8);
  });

  test('loops and branches nest, and assign variables in order', () => {
    const steps = new tf.Variable(int(0));
    const collatz = (start) =>
      tf.whileLoop(
        (n) => n.greater(1),
        (n) => {
          steps.assignAdd(1);
          return [
            tf.cond(
              n.floormod(2).equal(0),
              () => n.floordiv(2),
              () => n.multiply(3).add(1),
            ),
          ];
        },
        [start],
      );
    const total = wrap((limit) => {
      tf.whileLoop(
        (i) => i.lessEqual(limit),
        (i) => (collatz(i), [i.add(1)]),
        [int(1)],
      );
      return steps.value();
    });
    expect(total(int(7)).item()).toBe(0 + 1 + 7 + 2 + 5 + 8 + 16);
  });

  test('a loop may grow its values, and draws anew on each step', () => {
    tf.random.setSeed(3);
    const run = wrap(
      (n) =>
        tf.whileLoop(
          (x) => tf.size(x).less(n),
          (x) => [tf.concat([x, tf.random.uniform([1])], 0)],
          [tf.zeros([0])],
        )[0],
    );
    expect(new Set(run(int(6)).data()).size).toBe(6);
  });

  test('a TensorArray reads, writes, gathers, scatters, splits and joins', () => {
    const run = wrap((x) => {
      const rows = new tf.TensorArray('float32').unstack(x);
      const changed = rows.write(1, [0, 0]);
      const sparse = new tf.TensorArray('float32', { size: 3 }).scatter([2], x.slice([0, 0], [1, 2]));
      const grown = new tf.TensorArray('int32', { dynamicSize: true }).write(2, 7);
      const pieces = new tf.TensorArray('float32').split(x, [1, 2]);
      return [
        changed.stack(),
        rows.read(1),
        changed.gather([2, 1]),
        sparse.concat(),
        grown.stack(),
        pieces.read(1),
        pieces.size(),
      ];
    });
    expect(
      values(
        run(
          tf.constant([
            [1, 2],
            [3, 4],
            [5, 6],
          ]),
        ),
      ),
    ).toEqual([
      ...[
        [
          [1, 2],
          [0, 0],
          [5, 6],
        ],
        [3, 4],
        [
          [5, 6],
          [0, 0],
        ],
      ],
      ...[
        [0, 0, 0, 0, 1, 2],
        [0, 0, 7],
        [
          [3, 4],
          [5, 6],
        ],
        2,
      ],
    ]);
    const pair = () => new tf.TensorArray('float32', { size: 2 });
    expect(wrap(() => pair().write(2, 1).stack())).toThrow(failsWith(/index must be in \[0, 2\), got 2/));
    expect(wrap(() => pair().write(0, 1).write(1, [1]).stack())).toThrow(failsWith(/shapes of the elements/));
    expect(wrap(() => pair().read(0))).toThrow(failsWith(/Give elementShape/));
  });

  test('scan, fold and mapFn take structures, go both ways, and cope with no elements', () => {
    const digits = (state, x) => state.multiply(10).add(x);
    const run = wrap((x) => [
      tf.scan(digits, x),
      tf.scan(digits, x, { initializer: 9, reverse: true }),
      tf.foldl(digits, x),
      tf.foldr(digits, x),
      tf.mapFn(({ a, b }) => [tf.stack([a, b]), a.greater(1)], { a: x, b: x.negative() }),
    ]);
    expect(values(run(tf.constant([1, 2, 3])))).toEqual([
      [1, 12, 123],
      [9321, 932, 93],
      123,
      321,
      [
        [
          [1, -1],
          [2, -2],
          [3, -3],
        ],
        [false, true, true],
      ],
    ]);
    expect(wrap((x) => tf.mapFn((row) => row.tile([2]), x))(tf.zeros([0, 3])).shape).toEqual([0, 6]);
    expect(wrap((x) => tf.mapFn((word) => word.add('!'), x))(tf.constant(['a', 'b'])).array()).toEqual(['a!', 'b!']);
  });

  test('a bad condition or body is refused', () => {
    const loop = (condition, body) => wrap(() => tf.whileLoop(condition, body, [int(0)]));
    expect(
      loop(
        (i) => i,
        (i) => [i],
      ),
    ).toThrow(failsWith(/condition must be a bool scalar, got int32\[\]/));
    expect(
      loop(
        (i) => i.less(1),
        (i) => [i, i],
      ),
    ).toThrow(failsWith(/must be alike, got \(int32\) and \(int32, int32\)/));
    expect(
      loop(
        (i) => i.less(1),
        (i) => [i.cast('float32')],
      ),
    ).toThrow(failsWith(/must be alike/));
    expect(
      wrap(() =>
        tf.cond(
          [true, false],
          () => 1,
          () => 2,
        ),
      ),
    ).toThrow(failsWith(/bool scalar/));
  });

  test('print writes on every run', () => {
    const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    const run = wrap((x) => tf.print('x is', x, '100%s'));
    for (const x of [1, 2]) run(tf.constant([x, 0.5]));
    expect(write.mock.calls.flat()).toEqual(['x is [1, 0.5] 100%s\n', 'x is [2, 0.5] 100%s\n']);
    write.mockRestore();
  });
});

test('traced branches must agree', () => {
  expect(() =>
    tf.function((p) =>
      tf.cond(
        p,
        () => tf.ones([]),
        () => int(1),
      ),
    )(tf.constant(true)),
  ).toThrow(failsWith(/must be alike/));
});

test('a loop with a branch in it is one step of one plan, traced once, which also runs off-thread', async () => {
  let traces = 0;
  const w = new tf.Variable(tf.eye(4));
  const step = (i, y) => (
    traces++,
    [
      i.add(1),
      tf.cond(
        i.less(5),
        () => y.matmul(w).add(1),
        () => y,
      ),
    ]
  );
  const run = tf.function((n, x) => tf.whileLoop((i) => i.less(n), step, [int(0), x])[1]);
  const listing = run.explain(int(10_000), tf.zeros([1, 4]));
  expect([listing.match(/^plan/gm).length, listing.match(/^ *(while|branch)/gm).length]).toEqual([1, 2]);
  expect([(await run.async(int(3), tf.zeros([1, 4]))).array(), traces]).toEqual([[[3, 3, 3, 3]], 1]);
});

test('scan and mapFn over rows of one shape run as one plan, which checks its indices', () => {
  const rows = tf.range(12).reshape([4, 3]);
  const both = tf.function((x) =>
    tf.mapFn(
      (row) => row.reduceMax(),
      tf.scan((sum, row) => sum.add(row), x),
    ),
  );
  expect(both(rows).array()).toEqual([2, 7, 15, 26]);
  expect(both.explain(rows).match(/^plan:/gm)).toHaveLength(1);
  const pick = tf.function((x, index) => new tf.TensorArray(x.dtype).unstack(x).read(index));
  expect(pick(rows, tf.constant(1, { dtype: 'int32' })).array()).toEqual([3, 4, 5]);
  expect(() => pick(rows, tf.constant(4, { dtype: 'int32' }))).toThrow('index must be in [0, 4), got 4');
});

test('a loop that fails changes no variable', () => {
  const total = new tf.Variable(0);
  const run = tf.function((x) =>
    tf.whileLoop(
      (i) => i.less(9),
      (i) => (total.assignAdd(x.gather(i)), [i.add(1)]),
      [int(0)],
    ),
  );
  expect(() => run(tf.ones([5]))).toThrow(failsWith(/index must be/));
  expect(total.item()).toBe(0);
});

test('mapFn keeps static shapes, with a free batch dimension', () => {
  let inner;
  const run = tf.function((x) => (inner = tf.mapFn((row) => row.reduceSum({ axis: 0 }), x)), {
    inputSignature: [{ dtype: 'float32', shape: [-1, 2, 3] }],
  });
  expect([run(tf.ones([4, 2, 3])).shape, run(tf.ones([0, 2, 3])).shape, inner.shape]).toEqual([
    [4, 3],
    [0, 3],
    [-1, 3],
  ]);
});

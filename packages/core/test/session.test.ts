import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const code = (expected, message = /./) =>
  expect.objectContaining({ code: expected, message: expect.stringMatching(message) });
const invalid = (message) => code('InvalidArgument', message);

/** `(a + 2) * b`, and a counter that `bump` advances. */
function example() {
  const graph = new tf.Graph();
  const [a, b] = ['a', 'b'].map((name) => graph.placeholder('float32', [], { name }));
  const add = (type, args, name, controlInputs) => graph.addOperation(type, args, { name, controlInputs });
  const [two] = add('Const', { value: tf.constant(2), dtype: 'float32' }, 'two').outputs;
  const [sum] = add('AddV2', { x: a, y: two }, 'sum').outputs;
  add('Mul', { x: sum, y: b }, 'product');
  const [resource] = add('VarHandleOp', { dtype: 'float32', shape: [] }, 'counter').outputs;
  add('AssignVariableOp', { resource, value: 0 }, 'reset');
  const bump = add('AssignAddVariableOp', { resource, value: 1 }, 'bump');
  add('ReadVariableOp', { resource, dtype: 'float32' }, 'count');
  add('ReadVariableOp', { resource, dtype: 'float32' }, 'bumped', [bump]);
  return { graph, session: new tf.Session(graph), a, sum, add };
}

test('fetches come back nested as they were asked for, on this thread or off it', async () => {
  const { session, a, sum } = example();
  for (const run of [session.run, session.runAsync]) {
    const { first, rest } = await run.call(
      session,
      { first: sum, rest: ['product:0', a] },
      { feeds: { 'a:0': 1, b: tf.constant(5) } },
    );
    expect([first, ...rest].map((each) => each.item())).toEqual([3, 15, 1]);
  }
});

test('only what is needed runs, and any tensor may be fed', () => {
  const { graph, session, a, add } = example();
  expect(session.run('sum', { feeds: [[a, 1]] }).item()).toBe(3);
  expect(session.run('product', { feeds: { sum: 10, b: 3 } }).item()).toBe(30);
  expect(session.run('sum', { feeds: { a: 1, two: 20 } }).item()).toBe(21);
  add('Neg', { x: 4 }, 'afterA', [a.node]);
  expect(session.run('afterA', { feeds: { a: 0 } }).item()).toBe(-4);
  const [left, right] = graph.build(() => tf.unstack(tf.constant([1, 2])));
  expect(
    session
      .run(
        graph.build(() => left.add(right)),
        { feeds: [[left, 10]] },
      )
      .item(),
  ).toBe(12);
  add('PlaceholderWithDefault', { input: [7], shape: [-1] }, 'optional');
  expect([{}, { optional: [1, 2] }].map((feeds) => session.run('optional', { feeds }).array())).toEqual([[7], [1, 2]]);
});

test('variables live as long as their session, and control inputs order them', () => {
  const { graph, session } = example();
  expect(() => session.run('count')).toThrow(
    code('FailedPrecondition', /'counter', which was disposed or never assigned/),
  );
  expect(session.run([], { targets: ['reset'] })).toEqual([]);
  expect(['count', 'bumped', 'bumped', 'count'].map((name) => session.run(name).item())).toEqual([0, 1, 2, 2]);
  expect(() => new tf.Session(graph).run('count')).toThrow(code('FailedPrecondition'));
  session.close();
  expect(() => session.run('count')).toThrow(code('FailedPrecondition', /closed/));
});

test('a session sees nodes that are added after it has run', () => {
  const { graph, session, sum } = example();
  session.run(sum, { feeds: { a: 1 } });
  expect(
    session
      .run(
        graph.build(() => sum.square()),
        { feeds: { a: 1 } },
      )
      .item(),
  ).toBe(9);
});

test('a bad run is refused', () => {
  const { graph, session, a } = example();
  const run = (fetches, options) => () => session.run(fetches, options);
  expect(run([])).toThrow(invalid(/a fetch or a target/));
  expect(
    run('sum', {
      feeds: [
        [a, 1],
        ['a', 2],
      ],
    }),
  ).toThrow(invalid(/fed once/));
  expect(run('sum:1', { feeds: { a: 1 } })).toThrow(invalid(/must have the output/));
  expect(run('bump')).toThrow(invalid(/must have the output/));
  expect(run(graph.node('bump'))).toThrow(invalid(/among the targets/));
  expect(run('product', { feeds: { a: 1 } })).toThrow(invalid(/got nothing for 'b'/));
  expect(run('sum', { feeds: { a: [1, 2] } })).toThrow(invalid(/'a:0' must be float32\[\], got float32\[2\]/));
  expect(run('sum', { feeds: { a: tf.range(1).reshape([]) } })).toThrow(invalid(/got int32/));
  for (const call of [run('nope'), run('sum', { feeds: { nope: 1 } }), run([], { targets: ['nope'] })])
    expect(call).toThrow(code('NotFound', /nope/));
});

test('a partial run is one execution, in which no node runs twice', () => {
  const { graph, session, a } = example();
  session.run([], { targets: ['reset'] });
  const late = graph.build(() => graph.tensor('bumped').multiply(graph.tensor('product')));
  const early = graph.build(() => graph.tensor('bumped').add(a));
  const partial = session.partialRun({ feeds: ['a', 'b'], fetches: [early, late, 'sum'], targets: ['bump'] });

  expect(() => partial.run(late, { feeds: { a: 1 } })).toThrow(invalid(/got no 'b:0'/));
  expect(partial.run([early, 'sum'], { feeds: { a: 1 } }).map((each) => each.item())).toEqual([2, 3]);
  expect(() => partial.run(early)).toThrow(invalid(/used once/));
  expect(() => partial.run('product', { feeds: { b: 1 } })).toThrow(invalid(/must be declared/));
  expect(() => partial.run(late, { feeds: { a: 1, b: 1 } })).toThrow(invalid(/got 'a:0'/));
  expect(partial.done).toBe(false);
  expect(partial.run(late, { feeds: { b: 10 }, targets: ['bump'] }).item()).toBe(30);
  expect([partial.done, session.run('count').item()]).toEqual([true, 1]);
});

test('a loop and its gradient run in a session', () => {
  const graph = new tf.Graph();
  const x = graph.placeholder('float32', [-1]);
  const [y] = graph.build(() =>
    tf.whileLoop(
      (v) => v.reduceMax().less(100),
      (v) => [v.multiply(x)],
      [x],
    ),
  );
  const results = new tf.Session(graph).run([y, tf.gradients(y, x)], { feeds: [[x, [2, 5]]] });
  expect(results.map((each) => each.array())).toEqual([
    [8, 125],
    [12, 75],
  ]);
});

test('a chain of 100,000 nodes builds, differentiates and runs', () => {
  const graph = new tf.Graph();
  const x = graph.placeholder('float32', [2]);
  const y = graph.build(() => Array.from({ length: 50_000 }).reduce((v) => v.add(x).negative(), x));
  const results = new tf.Session(graph).run([y, tf.gradients(y, x)], { feeds: [[x, [3, 4]]] });
  expect(results.map((each) => each.array())).toEqual([
    [3, 4],
    [1, 1],
  ]);
}, 180_000);

import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const { ParallelDevice } = tf.distribute;
const parallel = new ParallelDevice(['CPU:0', tf.config.addLogicalDevice()]);
const pack = (...values) => parallel.pack(values.map((value) => tf.constant(value)));
const unpack = (tensor) => parallel.unpack(tensor).map((component) => component.array());
const failing = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

test('an op runs on each device, and constants made in its scope are replicated', () => {
  const x = pack([1, 2], [3, 4]);
  const y = tf.device(parallel.name, () => x.multiply(tf.constant([10, 100])).add(1));
  expect(unpack(y)).toEqual([
    [11, 201],
    [31, 401],
  ]);
  expect(parallel.unpack(y).map(({ device }) => device)).toEqual(['CPU:0', 'CPU:1']);
  expect(y.device).toBe('PARALLEL:0');
  expect(unpack(parallel.deviceIds)).toEqual([0, 1]);
  expect(String(y)).toMatch(/CPU:0: .*201.*\nCPU:1: .*401/);
});

test('outputs are regrouped by index', () => {
  const { values, indices } = parallel.scope(() => tf.math.topK(pack([1, 9], [7, 3]), 1));
  expect([unpack(values), unpack(indices)]).toEqual([
    [[9], [7]],
    [[1], [0]],
  ]);
});

test('ordinary tensors must be packed, and parallel ones unpacked', () => {
  const ordinary = tf.constant(1);
  expect(() => parallel.scope(() => pack(1, 2).add(ordinary))).toThrow(failing('InvalidArgument', /Pack one for each/));
  expect(() => pack(1, 2).item()).toThrow(/must be unpacked/);
  expect(() => parallel.pack([ordinary])).toThrow(failing('InvalidArgument', /2 ordinary tensors/));
  expect(() => parallel.pack([ordinary, pack(1, 2)])).toThrow(/2 ordinary tensors/);
  expect(() => pack(1, true)).toThrow(/one dtype/);
  expect(() => parallel.unpack(ordinary)).toThrow(failing('InvalidArgument', /must be on PARALLEL:0/));
  expect(() => new ParallelDevice(['CPU:0'], { name: parallel.name })).toThrow(failing('AlreadyExists', /new/));
});

test('components may differ in shape', () => {
  expect(
    pack(
      [[1, 2]],
      [
        [1, 2],
        [3, 4],
      ],
    ).shape,
  ).toEqual([-1, 2]);
  expect(() => pack(1, [1]).shape).toThrow(failing('Unimplemented', /one rank/));
  expect(unpack(parallel.scope(() => tf.function((x) => x.reduceSum())(pack([1], [2, 3]))))).toEqual([1, 5]);
});

test("any component's error fails the op, and the device goes on", () => {
  const indices = parallel.pack([0, 5].map((index) => tf.constant([index], { dtype: 'int32' })));
  expect(() => parallel.scope(() => tf.gather(pack([1], [2]), indices))).toThrow(/Gather/);
  expect(() => parallel.allReduce(pack([1], [2, 3]))).toThrow(/same shapes, got the sum of float32\[1\], and .*\[2\]/);
  expect(unpack(parallel.allReduce(pack(1, 2), 'max'))).toEqual([2, 2]);
});

test.each([false, true])('collectives work in ops, functions and loops, with async %s', (async) => {
  const twice = tf.function((x) => parallel.allReduce(parallel.allReduce(x).multiply(x)));
  const looped = tf.function(
    (x) =>
      tf.whileLoop(
        (y) => y.less(5),
        (y) => [parallel.allReduce(y).add(1)],
        [x],
      )[0],
  );
  const results = tf.EagerContext.current.run(
    () => parallel.scope(() => [parallel.allReduce, twice, looped].map((fn) => fn.call(parallel, pack(-1.5, 3.5)))),
    { executor: new tf.Executor({ async }) },
  );
  expect(results.map(unpack)).toEqual([
    [2, 2],
    [4, 4],
    [7, 7],
  ]);
});

test('a collective that one component never reaches is an error, not a wait', () => {
  const lopsided = tf.function((x) =>
    tf.cond(
      x.greater(0),
      () => parallel.allReduce(x),
      () => x,
    ),
  );
  expect(() => parallel.scope(() => lopsided(pack(1, -1)))).toThrow(/same collective.*and none/);
});

test('it cannot be entered while tracing', () => {
  expect(tf.function(() => parallel.scope(() => 1))).toThrow(/outside a trace/);
});

test('each device has its own copy of a variable, until it is assigned from outside', () => {
  const [shared, apart] = [new tf.Variable(1), new tf.Variable(pack(5, 6))];
  parallel.scope(tf.function(() => void shared.assignAdd(apart)));
  expect([unpack(shared), shared.item()]).toEqual([[6, 7], 6]);
  expect(unpack(shared.assignAdd(1))).toEqual([7, 7]);
});

test('gradients flow through ops, functions and collectives', () => {
  const weight = new tf.Variable(pack(2, 3));
  const scaled = tf.function((x) => x.square().multiply(10));
  const gradient = parallel.scope(() => {
    const tape = new tf.GradientTape();
    const loss = tape.record(() => parallel.allReduce(scaled(weight.value())).multiply(pack(1, 4)));
    return tape.gradient(loss, weight);
  });
  expect(unpack(gradient)).toEqual([5 * 40, 5 * 60]);
});

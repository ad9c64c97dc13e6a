import { findBackend, registerBackend } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';

const code = (expected, message = /./) =>
  expect.objectContaining({ code: expected, message: expect.stringMatching(message) });

const second = tf.config.addLogicalDevice('CPU');
const onSecond = (body) => tf.device(second, body);
const within = (options, body) => tf.EagerContext.current.run(body, options);
const logOf = (options, body) => {
  const lines = [];
  within({ ...options, log: (line) => lines.push(line) }, body);
  return lines;
};

describe('an async executor', () => {
  const failing = () => tf.gather(tf.ones([3]), tf.fill([200], 7).cast('int32'));
  const slow = (matrix) => matrix.matmul(matrix).matmul(matrix).matmul(matrix).reduceSum();

  test('returns tensors whose type is known and whose values wait for the producer', async () => {
    const executor = new tf.Executor({ async: true });
    const forever = tf.function(
      (n) =>
        tf.whileLoop(
          (i) => i.less(n),
          (i) => [i.add(1)],
          [tf.constant(0, { dtype: 'int32' })],
        )[0],
    );
    const count = within({ executor }, () => forever(tf.constant(2_000_000, { dtype: 'int32' })));
    expect([count.ready, count.dtype, count.shape, count.device]).toEqual([false, 'int32', [], 'CPU:0']);
    await executor.settled();
    expect([count.ready, count.item()]).toEqual([true, 2_000_000]);
  });

  test('runs ops in order, and a synchronous op waits for what it reads', () => {
    const executor = new tf.Executor({ async: true });
    const total = new tf.Variable(1);
    const sum = within({ executor }, () => {
      for (let i = 0; i < 5; i++) total.assignAdd(total.multiply(i));
      return slow(tf.eye(300));
    });
    expect([sum.add(1).item(), total.item()]).toEqual([301, 120]);
  });

  test('defers an error, drops what was queued behind it, and refuses new ops until it is cleared', async () => {
    const executor = new tf.Executor({ async: true });
    const [counter, matrix] = [new tf.Variable(0), tf.eye(900)];
    const [table, indices] = [tf.ones([3]), tf.fill([200], 7).cast('int32')];
    const queueAll = (picks) => [slow(matrix), tf.gather(table, picks), table.add(1), counter.assignAdd(1)];
    within({ executor }, () => queueAll(indices.subtract(7)));
    executor.wait();
    const [before, failed, dropped] = within({ executor }, () => queueAll(indices));

    const outOfRange = code('InvalidArgument', /index must be in \[0, 3\), got 7/);
    await expect(executor.settled()).rejects.toEqual(outOfRange);
    expect(() => executor.wait()).toThrow(outOfRange);
    expect(() => within({ executor }, () => table.add(2))).toThrow(outOfRange);
    expect([before.item(), counter.item()]).toEqual([900, 1]);

    executor.clearError();
    expect(within({ executor }, () => table.add(2)).array()).toEqual([3, 3, 3]);
    expect(() => failed.array()).toThrow(outOfRange);
    expect(() => dropped.array()).toThrow(outOfRange);
  });

  test('keeps its failure to itself, and holds back effects in JavaScript', () => {
    const [first, other] = [new tf.Executor({ async: true }), new tf.Executor({ async: true })];
    const value = new tf.Variable(1);
    within({ executor: first }, failing);
    expect(() => within({ executor: first }, () => value.assign(2))).toThrow(code('InvalidArgument'));
    expect(within({ executor: other }, () => value.add(1)).item()).toBe(2);
    other.wait();
  });

  test('keeps order across devices, and works under a tape', () => {
    const executor = new tf.Executor({ async: true });
    const gradient = within({ executor }, () => tf.grad((x) => onSecond(() => x.square()).multiply(x))(tf.constant(2)));
    expect(gradient.item()).toBe(12);
  });
});

describe('placement', () => {
  const [floats, ints] = [tf.constant([1, 2]), tf.constant([1, 2], { dtype: 'int32' })];

  test('puts new tensors and results on the device in scope, and leaves inputs where they are', () => {
    const made = onSecond(() => [tf.constant(1), tf.ones([400]), floats.add(1), tf.function((x) => x.exp())(floats)]);
    expect(made.map(({ device }) => device)).toEqual(Array(4).fill('CPU:1'));
    expect([floats.device, made[2].add(1).device, made[2].array()]).toEqual(['CPU:0', 'CPU:0', [2, 3]]);
  });

  test.each(['cpu:1', '/device:CPU:1', '/job:localhost/replica:0/task:0/device:CPU:1', '/task:*/CPU:1'])(
    'takes the name %s',
    (name) => expect(tf.device(name, () => floats.add(1)).device).toBe('CPU:1'),
  );

  test('follows each policy for an input on another device', () => {
    const double = (x, devicePolicy) => within({ devicePolicy }, () => onSecond(() => x.add(x)));
    const refusal = code('InvalidArgument', /AddV2: input 0 must be on CPU:1 .* on CPU:0/);
    expect(() => double(ints, 'explicit')).toThrow(refusal);
    expect(() => double(floats, 'silentForInt32')).toThrow(refusal);
    expect(within({ devicePolicy: 'explicit' }, () => onSecond(() => tf.ones([]).add(1))).item()).toBe(2);
    expect(double(ints, 'silentForInt32').array()).toEqual([2, 4]);
    expect(logOf({ devicePolicy: 'warn' }, () => onSecond(() => floats.exp()))).toEqual([
      'Exp: copying input 0, float32[2] on CPU:0, to CPU:1',
    ]);
    expect(logOf({}, () => onSecond(() => floats.exp()))).toEqual([]);
  });

  test('lets Identity copy under every policy, and shares the buffer on its own device', () => {
    const large = tf.ones([1000]);
    const copy = within({ devicePolicy: 'explicit' }, () => onSecond(() => tf.identity(large)));
    expect(copy.device).toBe('CPU:1');
    const before = tf.memory({ device: second }).liveBytes;
    expect(onSecond(() => tf.identity(copy)).device).toBe('CPU:1');
    expect(tf.memory({ device: second }).liveBytes).toBe(before);
  });

  test('refuses a missing device, unless placement is soft and the job is this one', () => {
    const onto = (name) => tf.device(name, () => floats.add(1)).device;
    expect(() => onto('GPU:0')).toThrow(code('InvalidArgument', /\[CPU:0, CPU:1\], got 'GPU:0'. Install/));
    expect(() => onto('not a name')).toThrow(code('InvalidArgument', /must be like 'CPU:0'/));
    expect(within({ softPlacement: true }, () => onto('GPU:3'))).toBe('CPU:0');
    expect(() => within({ softPlacement: true }, () => onto('/job:worker/CPU:0'))).toThrow(code('InvalidArgument'));
  });

  test('logs each op and function once logging is switched on', () => {
    const lines = [];
    const context = new tf.EagerContext({ log: (line) => lines.push(line) });
    const traced = tf.function(function square(x) {
      return x.multiply(x);
    });
    context.run(() => {
      floats.exp();
      context.configure({ logPlacement: true });
      traced(onSecond(() => floats.negative()));
    });
    expect(lines).toEqual(['Executing Neg on CPU:1', 'Executing square on CPU:0']);
  });

  test("moves an op or a function to its variable's device, even against a request", () => {
    const weight = onSecond(() => new tf.Variable([1, 2]));
    tf.device('CPU:0', () => weight.assignAdd(floats));
    const product = tf.device('CPU:0', () => tf.function((x) => weight.assignAdd(x).multiply(x))(floats));
    expect([weight.device, product.device, product.array()]).toEqual(['CPU:1', 'CPU:1', [3, 12]]);
    weight.assign(floats);
    expect(weight.device).toBe('CPU:1');
  });
});

describe('a custom device', () => {
  function loggingDevice(name, calls) {
    const device = {
      name,
      execute({ name: op, inputs, run }) {
        calls.push(op);
        const outputs = run(inputs.map((input) => (input instanceof tf.CustomDeviceTensor ? input.payload : input)));
        return outputs.map((output) => new tf.CustomDeviceTensor(device, output.type, output));
      },
      copyFromDevice: (tensor) => tensor.payload,
    };
    return device;
  }

  test('gets the ops and functions called in its scope or on its tensors, gradients included', () => {
    const calls = [];
    const context = new tf.EagerContext();
    context.registerDevice(loggingDevice('LOGGER:0', calls));
    const traced = tf.function(function cube(x) {
      return x.multiply(x).multiply(x);
    });
    context.run(() => {
      const x = tf.device('LOGGER:0', () => tf.negative(-2));
      const y = traced(x).add(1);
      expect([y.device, y.item(), calls]).toEqual(['LOGGER:0', 9, ['Neg', 'cube', 'AddV2']]);
      expect(tf.grad(traced)(x).item()).toBe(12);
      expect(() => tf.function(() => tf.device('LOGGER:0', () => x))()).toThrow(
        code('InvalidArgument', /outside a trace/),
      );
    });
  });

  test('needs a new name, and does not mix with another', () => {
    const context = new tf.EagerContext();
    for (const name of ['A:0', 'B:0']) context.registerDevice(loggingDevice(name, []));
    expect(() => context.registerDevice(loggingDevice('A:0', []))).toThrow(code('AlreadyExists'));
    expect(() => context.registerDevice(loggingDevice('a', []))).toThrow(code('InvalidArgument'));
    context.run(() => {
      const [a, b] = ['A', 'B'].map((name) => tf.device(name, () => tf.negative(1)));
      expect(() => a.add(b)).toThrow(code('InvalidArgument', /A:0 and B:0/));
    });
  });

  test('belongs to one context, as do settings and functions', () => {
    const [one, other] = [new tf.EagerContext({ devicePolicy: 'explicit' }), new tf.EagerContext()];
    one.registerDevice(loggingDevice('LOGGER:0', []));
    one.functions.add(
      tf.GraphFunction.trace([{ dtype: 'float32', shape: [] }], ([x]) => [x.add(x)], { name: 'twice' }),
    );
    expect(one.call('twice', [tf.constant(2)])[0].item()).toBe(4);
    expect(() => other.call('twice', [tf.constant(2)])).toThrow(code('NotFound'));
    expect(() => other.run(() => tf.device('LOGGER:0', () => 0))).toThrow(code('InvalidArgument'));
    expect(one.run(() => other.run(() => tf.EagerContext.current))).toBe(other);
    expect([one, other].map(({ options }) => options.devicePolicy)).toEqual(['explicit', 'silent']);
    expect(() => one.configure({ devicePolicy: 'loud' })).toThrow(code('InvalidArgument', /must be one of/));
  });
});

// Last, because it changes the default device.
test('a device of higher priority is the default, and small integer ops can be pinned to the CPU', () => {
  const [small, large] = [[64], [65]].map((shape) => tf.ones(shape, { dtype: 'int32' }));
  registerBackend(Object.assign(findBackend('CPU').createLogical('GPU:0'), { priority: 1 }));
  const devices = () =>
    [small.add(small), large.add(large), tf.device('GPU', () => small.add(small))].map((x) => x.device);
  expect(devices()).toEqual(['GPU:0', 'GPU:0', 'GPU:0']);
  expect(within({ pinSmallOps: true }, devices)).toEqual(['CPU:0', 'GPU:0', 'GPU:0']);
  expect(tf.device('/job:localhost', () => small.add(small)).device).toBe('GPU:0');
});

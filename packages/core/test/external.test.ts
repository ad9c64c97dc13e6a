import * as tf from 'tensorloom';
import { expect, test, vi } from 'vitest';

const code = (expected, message = /./) =>
  expect.objectContaining({ code: expected, message: expect.stringMatching(message) });
const vector = (length, more = {}) => ({ dtype: 'float32', shape: [length], ...more });

test.each([ArrayBuffer, SharedArrayBuffer])('a tensor uses a part of a %o in place', (Memory) => {
  const floats = new Float32Array(new Memory(4004), 4).fill(1);
  const before = tf.memory().liveBytes;
  const tensor = tf.fromExternal(floats, vector(999));
  expect(tf.memory().liveBytes).toBeLessThanOrEqual(before);
  floats[0] = 2;
  expect(tensor.reduceSum().item()).toBe(1000);
});

test('the releaser is called once, when the last reference goes', () => {
  const [floats, release] = [new Float32Array(4), vi.fn()];
  const tensor = tf.fromExternal(floats, vector(4, { release }));
  const square = tensor.reshape([2, 2]);
  tensor.dispose();
  expect(release).not.toHaveBeenCalled();
  square.dispose();
  square.dispose();
  expect(release.mock.calls).toEqual([[floats]]);
});

test('the releaser of a forgotten tensor is called after a collection', async () => {
  const release = vi.fn();
  (() => void tf.fromExternal(new Float32Array(4), vector(4, { release })))();
  await vi.waitFor(() => {
    tf.memory({ collect: true });
    expect(release).toHaveBeenCalledTimes(1);
  });
});

test.each([
  [vector(5), /takes 20 bytes, got 16/],
  [vector(4, { device: 'TPU:0' }), /device must be one of/],
  [vector(4, { dtype: 'string' }), /numeric or bool/],
  [vector(-4), /./],
  [vector(4, { colour: 1 }), /colour/],
])('the releaser is called once when %j is refused', (options, message) => {
  const release = vi.fn();
  expect(() => tf.fromExternal(new Float32Array(4), { ...options, release })).toThrow(code('InvalidArgument', message));
  expect(release).toHaveBeenCalledTimes(1);
});

test('misaligned bytes and loose bools are copied, and released at once', () => {
  const release = vi.fn();
  const bytes = new Uint8Array(9).subarray(1);
  bytes.set(new Uint8Array(Float32Array.of(1, 2).buffer));
  const floats = tf.fromExternal(bytes, vector(2, { release }));
  const flags = tf.fromExternal(Uint8Array.of(0, 7), vector(2, { dtype: 'bool', release }));
  bytes.fill(0);
  expect([floats.array(), flags.cast('int32').array(), release.mock.calls.length]).toEqual([[1, 2], [0, 1], 2]);
});

test('nothing writes to the memory', () => {
  const floats = Float32Array.of(1, 2);
  const tensor = tf.fromExternal(floats, vector(2));
  const variable = new tf.Variable(tensor);
  tensor.dispose();
  expect([variable.assignAdd([1, 1]).array(), [...floats]]).toEqual([
    [2, 3],
    [1, 2],
  ]);
});

test.each([
  ['detached', (buffer) => structuredClone(buffer, { transfer: [buffer] })],
  ['shrunk', (buffer) => buffer.resize(8)],
])('a buffer that is %s gives an error, and does not disturb a run in flight', async (_, spoil) => {
  const buffer = new ArrayBuffer(4 << 20, { maxByteLength: 4 << 20 });
  const release = vi.fn();
  const matrix = tf.fromExternal(new Float32Array(buffer).fill(1), { dtype: 'float32', shape: [1024, 1024], release });
  const product = tf.function((x) => x.matmul(x).reduceMean());
  const running = product.async(matrix);
  spoil(buffer);
  for (const use of [() => matrix.add(1), () => matrix.data(), () => product(matrix)]) {
    expect(use).toThrow(code('FailedPrecondition', /detached or shrunk/));
  }
  expect((await running).item()).toBe(1024);
  matrix.dispose();
  expect(release).toHaveBeenCalledTimes(1);
});

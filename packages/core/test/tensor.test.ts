import { inspect } from 'node:util';
import { PLAIN, bytesPerElement } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

test('a value gives its own dtype and shape', () => {
  const describe = (value) => tf.constant(value).toString().split(/\s/)[1];
  const values = [
    [[1, 2]],
    1n,
    [true],
    'a',
    { real: 1, imag: 2 },
    Int16Array.of(1, 2),
    [Float64Array.of(1)],
    [],
    [[], []],
  ];
  expect(values.map(describe)).toEqual([
    ...['float32[1,2]', 'int64[]', 'bool[1]', 'string[]', 'complex64[]'],
    ...['int16[2]', 'float64[1,1]', 'float32[0]', 'float32[2,0]'],
  ]);
});

test.each(PLAIN)('%s survives bytes, data and array, in JavaScript and on the device', (dtype) => {
  for (const size of [3, 3000]) {
    const x = tf.constant(
      Array.from({ length: size }, (_, i) => i % 2),
      { dtype },
    );
    expect(x.bytes()).toHaveLength(size * bytesPerElement(dtype));
    const copies = [
      tf.Tensor.fromBytes(x.bytes(), { dtype, shape: [size] }),
      tf.constant(x.data(), { dtype, shape: [size] }),
    ];
    for (const copy of [...copies, tf.constant(x.array(), { dtype })]) expect(copy.bytes()).toEqual(x.bytes());
  }
});

test.each(['float16', 'bfloat16'])('JavaScript and the kernels round to %s alike', (dtype) => {
  const everyHalf = tf.Tensor.fromBytes(
    Uint16Array.from({ length: 65536 }, (_, i) => i),
    { dtype, shape: [65536] },
  ).data();
  const normal = (value) => !(Math.abs(value) < 2 ** -126 && value !== 0);
  const between = [...everyHalf].flatMap((value, i) => [value, (value + everyHalf[i + 1]) / 2]);
  const values = Float32Array.from(between.filter(normal));
  expect(tf.constant(values, { dtype }).data()).toEqual(tf.constant(values).cast(dtype).data());
});

test('a tensor shares no memory with what went in or came out', () => {
  for (const size of [2, 2000]) {
    const source = new Float32Array(size);
    const x = tf.constant(source);
    source[0] = x.data()[1] = 7;
    expect(x.reduceSum().item()).toBe(0);
    expect(() => x.shape.push(1)).toThrow(TypeError);
  }
});

test('64-bit integers and bytes that are not text are exact', async () => {
  expect(
    tf
      .constant(2n ** 62n + 1n)
      .add(1n)
      .item(),
  ).toBe(2n ** 62n + 2n);
  const words = tf.constant(['é', Uint8Array.of(255)], { dtype: 'string', shape: [2] });
  expect(await words.read()).toEqual([Uint8Array.of(0xc3, 0xa9), Uint8Array.of(255)]);
  expect(
    tf
      .concat([words, ['x']], 0)
      .gather([2, 0])
      .equal('é')
      .array(),
  ).toEqual([false, true]);
});

test('printing aligns columns and abridges', () => {
  expect(
    inspect(
      tf.constant([
        [1, -2.5],
        [30, 0.1],
      ]),
    ),
  ).toBe('Tensor float32[2,2]\n[[   1, -2.5],\n [  30,  0.1]]');
  expect(inspect(tf.range(1000))).toBe('Tensor int32[1000] [0, 1, 2, ..., 997, 998, 999]');
  expect(inspect(new tf.Variable(true, { name: 'flag' }))).toBe("Variable 'flag' bool[] true");
});

test('`using` frees at once, but not what another tensor shares', () => {
  const before = tf.memory({ collect: true }).liveBytes;
  let flat;
  {
    using x = tf.constant(new Float32Array(2 ** 18), { shape: [512, 512] });
    using y = x.add(x);
    flat = y.reshape([-1]);
    expect(tf.memory().liveBytes - before).toBe(2 * 2 ** 20);
  }
  expect([tf.memory().liveBytes - before, flat.data().length]).toEqual([2 ** 20, 2 ** 18]);
});

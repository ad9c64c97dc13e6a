import { encodeElements, findBackend, listDevices } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { expect, it } from 'vitest';
import { CudaBackend } from '../src/runtime/backend.ts';
import { Installation } from '../src/nvidia/installation.ts';
import { readSettings } from '../src/runtime/settings.ts';
import { describeOnGpu, expectClose, sample, sampleIndices } from './gpu.ts';

const ints = (values) => tf.constant(values, { dtype: 'int32' });
const failsWith = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });
const place = (space, at) => ({ space, at, byteLength: 4 });

/** One int32 loop step of two operands. */
function step(fn, a, b, output) {
  const load = (input) => ({ op: 'load', dtype: 'int32', input, access: { offset: 0, strides: [] } });
  const instructions = [
    load(0),
    load(1),
    { op: 'apply', fn, dtype: 'int32', args: [0, 1] },
    { op: 'store', per: 'element', dtype: 'int32', arg: 2, output: 0 },
  ];
  return {
    kind: 'loop',
    label: fn,
    loop: { batch: [], rows: [], columns: [], instructions },
    inputs: [a, b],
    outputs: [output],
  };
}

/** (a, b, total): gives a / b, and adds that to the total. */
const DIVIDE_AND_ADD = {
  inputs: [false, false, true].map((mutable) => ({ byteLength: 4, mutable })),
  outputs: [4],
  arenaBytes: 0,
  steps: [
    step('divide', place('input', 0), place('input', 1), place('output', 0)),
    step('add', place('input', 2), place('input', 0), place('input', 2)),
  ],
};

function divider() {
  const gpu = findBackend('GPU:0');
  const read = (buffer) => {
    const value = new Int32Array(1);
    gpu.download(buffer, new Uint8Array(value.buffer));
    return value[0];
  };
  return {
    gpu,
    read,
    plan: gpu.compile(DIVIDE_AND_ADD),
    number: (value) => gpu.upload(encodeElements([value], 'int32')),
  };
}

function train(device, steps) {
  return tf.device(device, () => {
    const shapes = [[3, 3, 1, 4], [64, 5], [5]];
    const weights = shapes.map((shape, seed) => new tf.Variable(tf.identity(sample(shape, 'float32', seed))));
    const optimizer = new tf.keras.optimizers.Adam({ learningRate: 0.02 });
    const update = tf.function((images, labels) => {
      const tape = new tf.GradientTape();
      const loss = tape.record(() => {
        const maps = tf.nn.relu(
          tf.rawOps.Conv2D({ input: images, filter: weights[0], strides: [1, 1, 1, 1], padding: 'SAME' }),
        );
        const pooled = tf.rawOps.MaxPool({ input: maps, ksize: [1, 2, 2, 1], strides: [1, 2, 2, 1], padding: 'VALID' });
        const logits = tf.matmul(pooled.reshape([-1, 64]), weights[1]).add(weights[2]);
        return tf.reduceMean(tf.nn.sparseSoftmaxCrossEntropyWithLogits(labels, logits));
      });
      optimizer.apply(tape.gradient(loss, weights), weights);
      return loss;
    });
    const batch = (index) => [
      tf.identity(sample([6, 8, 8, 1], 'float32', index % 2)),
      tf.identity(sampleIndices([6], 5, index % 2)),
    ];
    const batches = Array.from({ length: steps }, (_, index) => batch(index));
    return { losses: tf.stack(batches.map((each) => update(...each))), weights, update, batches };
  });
}

describeOnGpu('runs', () => {
  it('train as the CPU does, from a graph, while batches and results move', () => {
    const [gpu, cpu] = [train('GPU:0', 12), train('CPU:0', 12)];
    expectClose(gpu.losses, cpu.losses, 1e-4);
    expect(gpu.losses.data()[11]).toBeLessThan(gpu.losses.data()[1]);
    const before = findBackend('GPU:0').statistics().graphLaunches;
    gpu.update(...gpu.batches[0]);
    expect(findBackend('GPU:0').statistics().graphLaunches).toBe(before + 1);
  });

  it('change no variable when they fail, and go on afterwards', () => {
    const { weights, update, batches } = train('GPU:0', 8);
    const values = () => weights.map((weight) => weight.array());
    const before = values();
    expect(() => update(batches[0][0], ints([0, 1, 2, 3, 4, 5]))).toThrow(
      expect.objectContaining({ code: 'InvalidArgument' }),
    );
    expect(values()).toEqual(before);
    tf.memory({ collect: true });
    for (const batch of batches) expect(update(...batch).item()).toBeGreaterThan(0);
    expect(values()).not.toEqual(before);
  });

  it('report the first bad index', () => {
    expect(() => tf.gather(tf.ones([4, 2]), ints([1, 9, 2, -7]))).toThrow(
      /index must be in \[0, 4\), got 9 at position 1/,
    );
  });

  it('pass a failure on to the started runs that read its results, and to no others', async () => {
    const { gpu, plan, number, read } = divider();
    const total = number(0);
    const failing = plan.start([number(6), number(0), total]);
    const dependent = plan.start([number(5), gpu.copy(failing.outputs[0]), total]);
    const independent = plan.start([number(8), number(2), total]);
    const outcomes = await Promise.allSettled([failing.done, dependent.done, independent.done]);
    const error = failsWith('InvalidArgument', /^divide: an integer divisor must not be 0/);
    expect(outcomes.map(({ reason }) => reason)).toEqual([error, error, undefined]);
    expect(() => read(dependent.outputs[0])).toThrow(error);
    expect(() => plan.run([failing.outputs[0], number(1), total])).toThrow(error);
    expect([read(independent.outputs[0]), read(total)]).toEqual([4, 8]);
  });

  it('stop at the first failure under a guard, however many are in flight', async () => {
    const { gpu, plan, number, read } = divider();
    const [total, one, guard] = [number(0), number(1), gpu.upload(new Uint8Array(0))];
    for (let i = 0; i < 600; i++) plan.enqueue([one, i === 400 ? number(0) : one, total], guard);
    await gpu.settled(guard);
    expect(() => gpu.download(guard, new Uint8Array(0))).toThrow(/division by zero/);
    expect(read(total)).toBe(400);
  });

  it('loop and branch, from this thread or off it', async () => {
    const collatz = tf.function((start) => {
      const next = (n) =>
        tf.cond(
          tf.math.floormod(n, 2).equal(0),
          () => tf.math.floordiv(n, 2),
          () => n.multiply(3).add(1),
        );
      return tf.whileLoop(
        (n) => n.greater(1),
        (n, count) => [next(n), count.add(1)],
        [start, ints(0)],
      )[1];
    });
    expect(collatz(ints(27)).item()).toBe(111);
    const served = [6, 7, 9].map((start) => collatz.serve([ints(start)]));
    expect(collatz(ints(3)).item()).toBe(7);
    expect((await Promise.all(served)).map((count) => count.item())).toEqual([8, 16, 19]);
  });

  it('time each step', () => {
    const { plan, number } = divider();
    const durations = new Float64Array(2).fill(-1);
    plan.run([number(4), number(2), number(0)], durations);
    expect(Math.min(...durations)).toBeGreaterThanOrEqual(0);
  });

  it('refuse a buffer of the wrong size, or one that was released', () => {
    const { gpu, plan, number } = divider();
    expect(() => plan.run([gpu.upload(new Uint8Array(2)), number(1), number(1)])).toThrow(/must have 4 bytes, got 2/);
    const released = number(1);
    gpu.release(released);
    expect(() => plan.run([released, number(1), number(1)])).toThrow(/released/);
  });

  it.skipIf(!listDevices().includes('GPU:1'))('keep two cards apart', () => {
    const first = tf.constant([1, 2]).multiply(3);
    const second = tf.device('GPU:1', () => tf.matmul(first.reshape([1, 2]), first.reshape([2, 1])));
    expect([first.device, second.device]).toEqual(['GPU:0', 'GPU:1']);
    expect(first.add(second).array()).toEqual([[48, 51]]);
  });
});

describeOnGpu('memory', () => {
  function backendWith(environment) {
    const installation = new Installation();
    return new CudaBackend(
      'GPU:0',
      installation,
      installation.cards[0],
      readSettings({ ...process.env, ...environment }),
    );
  }

  it('copies more than its pinned pages hold, both ways', () => {
    const gpu = findBackend('GPU:0');
    const sources = [0, 1].map((seed) =>
      Buffer.from(Uint32Array.from({ length: 2_700_001 }, (_, i) => i * 31 + seed).buffer),
    );
    sources
      .map((bytes) => gpu.upload(bytes))
      .forEach((buffer, index) => {
        const back = Buffer.alloc(buffer.byteLength);
        gpu.download(buffer, back);
        expect(back.equals(sources[index])).toBe(true);
      });
  });

  it('throws at its cap, and recovers', () => {
    const gpu = backendWith({ TENSORLOOM_CUDA_MEMORY: '4MB' });
    const kept = gpu.upload(new Uint8Array(3 << 20));
    expect(() => gpu.upload(new Uint8Array(2 << 20))).toThrow(
      failsWith('ResourceExhausted', /GPU:0 has no room for 2.0 MB.*TENSORLOOM_CUDA_MEMORY/),
    );
    gpu.release(kept);
    expect(gpu.upload(new Uint8Array(2 << 20)).byteLength).toBe(2 << 20);
  });

  it('throws when the card is full', () => {
    expect(() =>
      tf
        .ones([2 ** 20, 2 ** 17])
        .add(1)
        .data(),
    ).toThrow(expect.objectContaining({ code: 'ResourceExhausted' }));
    expect(tf.ones([2]).add(1).array()).toEqual([2, 2]);
  });

  it('frees forgotten buffers in a loop that never yields', () => {
    const gpu = backendWith({});
    const bytes = new Uint8Array(16);
    for (let i = 0; i < 30_000; i++) gpu.upload(bytes);
    expect(gpu.counters().liveBuffers).toBeLessThan(10_000);
    gpu.collect();
    expect(gpu.counters()).toMatchObject({ liveBuffers: 0, liveBytes: 0, pooledBytes: 0 });
  });
});

import { TensorloomError } from '@tensorloom/core';
import { describe, expect, it } from 'vitest';
import { cpuBackend } from '../../src/index.ts';
import { applyTo, readElements, uploadElements } from '../loop/sketch.ts';
import { runScenario } from './child.ts';
import { incrementPlan, quotientPlan } from './plans.ts';

const SIZE = 1 << 17;
const slowIncrement = cpuBackend.compile(incrementPlan(SIZE, 4));
const quotient = cpuBackend.compile(quotientPlan(2));
const zeros = () => cpuBackend.upload(new Uint8Array(4 * SIZE));
const scalar = (value) => uploadElements([value], 'float32');
const integers = (...values) => uploadElements(values, 'int32');
const valuesIn = (buffer) => [...new Set(readElements(buffer, 'float32'))];

function elementwise(fn, dtype, ...repeats) {
  const operands = repeats.map((repeated) => ({ dtype, repeated }));
  return cpuBackend.compileElementwise({ label: 'Eager', fn, operands, result: dtype });
}

describe('a run', () => {
  it('passes intermediates through the arena', () => {
    const [step] = quotientPlan(2).steps;
    const between = { space: 'arena', at: 64, byteLength: 8 };
    const steps = [
      { ...step, outputs: [between] },
      { ...step, inputs: [between, step.inputs[1]] },
    ];
    const plan = cpuBackend.compile({ ...quotientPlan(2), arenaBytes: 72, steps });
    expect(readElements(plan.run([integers(100, 81), integers(5, 3)])[0], 'int32')).toEqual([4, 9]);
  });

  it('checks its inputs', () => {
    expect(() => quotient.run([integers(1, 2)])).toThrow('the plan takes 2 inputs, got 1.');
    expect(() => quotient.run([integers(1, 2), integers(1)])).toThrow('must have 8 bytes, got 4.');
  });

  it('throws the error of a step on any thread under its label, and frees its outputs', () => {
    const divisors = new Array(SIZE).fill(1).with(-1, 0);
    const inputs = [zeros(), uploadElements(divisors, 'int32')];
    const plan = cpuBackend.compile(quotientPlan(SIZE));
    cpuBackend.collect();
    const { liveBytes } = cpuBackend.counters();
    expect(() => plan.run(inputs)).toThrow(TensorloomError);
    expect(() => plan.run(inputs)).toThrow(expect.objectContaining({ code: 'InvalidArgument', op: 'Sketch' }));
    expect(cpuBackend.counters().liveBytes).toBe(liveBytes);
  });

  it('flushes denormals on every thread, and leaves the arithmetic of JavaScript alone', () => {
    const tiny = new Array(SIZE).fill(2 ** -100);
    expect(new Set(applyTo('multiply', 'float32', tiny, new Array(SIZE).fill(2 ** -30)))).toEqual(new Set([0]));
    expect(() => quotient.run([integers(1, 1), integers(0, 0)])).toThrow();
    expect(Float64Array.of(2 ** -1022).map((x) => x / 4)[0] * 4).toBe(2 ** -1022);
  });

  it('follows a change in the number of threads', () => {
    const threads = cpuBackend.threads.get();
    const variable = zeros();
    for (const count of [1, 7, threads]) {
      cpuBackend.threads.set(count);
      slowIncrement.run([variable, scalar(1)]);
      expect(cpuBackend.threads.get()).toBe(count);
    }
    expect(valuesIn(variable)).toEqual([3]);
    for (const count of [0, 1.5, NaN, 5000]) expect(() => cpuBackend.threads.set(count)).toThrow(`got ${count}.`);
  });
});

describe('an elementwise kernel', () => {
  it.each([1, 4, 64, 1024, 1025, 100_003])('runs over %i elements', (size) => {
    const values = Array.from({ length: size }, (_, i) => i % 1000);
    const [dense, three] = [values, [3]].map((elements) => uploadElements(elements, 'int16'));
    const difference = elementwise('subtract', 'int16', true, false)(size, three, dense);
    expect(readElements(difference, 'int16')).toEqual(values.map((x) => 3 - x));
    const nines = elementwise('multiply', 'int16', true, true)(size, three, three);
    expect(readElements(nines, 'int16')).toEqual(values.map(() => 9));
  });

  it('checks its operands', () => {
    const add = elementwise('add', 'int32', false, false);
    expect(() => add(3, integers(1, 2, 3), integers(1, 2))).toThrow('Eager: a buffer must have 12 bytes, got 8.');
    expect(() => add(1, integers(1))).toThrow(TensorloomError);
    expect(() => add(0, integers(), integers())).toThrow('at least 1, got 0.');
  });

  it('keeps operands that nothing else refers to through a collection', () => {
    const add = elementwise('add', 'float32', false, true);
    const one = scalar(1);
    const chain = (depth) => (depth === 0 ? zeros() : add(SIZE, chain(depth - 1), one));
    expect(valuesIn(chain(2000))).toEqual([2000]);
  });
});

describe('an off-thread run', () => {
  it('takes effect in order with runs on the calling thread', async () => {
    const variable = zeros();
    const first = slowIncrement.start([variable, scalar(1)]);
    const [second] = slowIncrement.run([variable, scalar(10)]);
    const third = slowIncrement.start([variable, scalar(100)]);
    const negated = elementwise('negative', 'float32', false)(SIZE, third.outputs[0]);
    expect([first.outputs[0], second, negated, variable].map(valuesIn)).toEqual([[1], [11], [-111], [111]]);
    await Promise.all([first.done, third.done]);
  });

  it('reads a variable before a later run overwrites it', async () => {
    const [delay, total, step] = [zeros(), zeros(), scalar(5)];
    slowIncrement.start([delay, step]);
    const { done } = slowIncrement.start([total, step]);
    cpuBackend.compile(incrementPlan(1)).run([step, scalar(1)]);
    await done;
    expect([total, step].map(valuesIn)).toEqual([[5], [6]]);
  });

  it('outlives its inputs and its plan, and frees them when it ends', async () => {
    cpuBackend.collect();
    const { liveBuffers } = cpuBackend.counters();
    const plan = cpuBackend.compile(incrementPlan(SIZE, 4));
    const inputs = [zeros(), scalar(2)];
    const { outputs } = plan.start(inputs);
    inputs.forEach((input) => cpuBackend.release(input));
    plan.dispose();
    cpuBackend.release(cpuBackend.upload(new Uint8Array(4 * SIZE).fill(255)));
    await cpuBackend.settled(outputs[0]);
    expect(cpuBackend.counters().liveBuffers).toBe(liveBuffers + 1);
    expect(valuesIn(outputs[0])).toEqual([2]);
    expect(() => plan.run([zeros(), scalar(1)])).toThrow('got one that was disposed');
  });

  it('passes its failure to all that follows from it, and to nothing else', async () => {
    const failed = cpuBackend.compile(quotientPlan(1)).start([integers(1), integers(0)]);
    const variable = zeros();
    const dependent = slowIncrement.start([variable, failed.outputs[0]]);
    const unrelated = slowIncrement.start([variable, scalar(1)]);
    const error = { code: 'InvalidArgument', op: 'Sketch' };
    expect(await Promise.allSettled([failed.done, dependent.done, unrelated.done])).toMatchObject([
      { reason: error },
      { reason: error },
      { status: 'fulfilled' },
    ]);
    await cpuBackend.settled(dependent.outputs[0]);
    expect(() => valuesIn(dependent.outputs[0])).toThrow(expect.objectContaining(error));
    expect(() => slowIncrement.run([variable, failed.outputs[0]])).toThrow(expect.objectContaining(error));
    expect(valuesIn(variable)).toEqual([1]);
  });

  it('keeps the process alive until it ends, and no longer', async () => {
    expect(await runScenario('lifetime', 'waits')).toBe(10);
  });

  it('lets the process exit in the middle of it', async () => {
    expect(await runScenario('lifetime', 'exits')).toBe('exiting');
  });

  it('works in workers that finish, exit or are terminated', async () => {
    expect(await runScenario('lifetime', 'workers')).toEqual([10, 10, 'exiting', 10]);
  });
});

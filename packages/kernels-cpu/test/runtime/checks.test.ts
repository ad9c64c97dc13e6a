import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { cpuBackend } from '../../src/index.ts';
import { Sketch } from '../loop/sketch.ts';
import { quotientPlan } from './plans.ts';

function refusalOf(plan) {
  try {
    cpuBackend.compile(plan);
  } catch (error) {
    return error.message;
  }
  return 'accepted';
}

const instruction = (plan, index) => plan.steps[0].loop.instructions[index];

describe('compiling a plan', () => {
  it.each([
    ['a load past the end', (plan) => (instruction(plan, 0).access.offset = 1), 'got elements 1 to 4'],
    ['a load before the start', (plan) => (instruction(plan, 0).access.strides = [-1]), 'got elements -3 to 0'],
    ['a stride that overflows', (plan) => (instruction(plan, 0).access.strides = [2 ** 62]), 'must stay inside'],
    ['a missing stride', (plan) => (instruction(plan, 0).access.strides = []), 'must have a stride'],
    ['a fractional offset', (plan) => (instruction(plan, 0).access.offset = 0.5), 'must hold integers'],
    ['an input that the step lacks', (plan) => (instruction(plan, 0).input = 2), "step's 2 places, got 2"],
    ['a later argument', (plan) => (instruction(plan, 2).args = [0, 3]), 'an earlier instruction'],
    ['too few arguments', (plan) => (instruction(plan, 2).args = [0]), 'takes 2 operands, got 1'],
    ['mixed dtypes', (plan) => (instruction(plan, 0).dtype = 'int8'), 'must be int32, got int8'],
    ['a function that the dtype lacks', (plan) => (instruction(plan, 2).fn = 'atan2'), 'no scalar function atan2'],
    ['an empty loop', (plan) => (plan.steps[0].loop.columns = [0]), 'an extent of 0'],
    ['a short output', (plan) => (plan.steps[0].outputs[0].byteLength = 12), 'its buffer of 3 elements'],
    ['a place beyond its buffer', (plan) => (plan.outputs = [12]), 'its buffer of 12 bytes, got 16'],
    ['a place beyond the arena', (plan) => (plan.steps[0].outputs[0].space = 'arena'), 'its buffer of 0 bytes'],
    ['a write to a constant input', (plan) => (plan.steps[0].outputs[0].space = 'input'), 'only to a mutable input'],
  ])('refuses %s', (_, damage, reason) => {
    const plan = quotientPlan(4);
    damage(plan);
    expect(refusalOf(plan)).toMatch(/^Sketch: /);
    expect(refusalOf(plan)).toContain(reason);
  });

  it('refuses to spread the total of a long row over it', () => {
    const sketch = new Sketch({ columns: [5000] });
    const x = sketch.load(new Float32Array(5000));
    sketch.store(sketch.apply('divide', x, sketch.reduceColumns('sum', x)));
    expect(refusalOf(sketch.plan())).toContain('may feed only per-row values');
  });

  // The operand is out of bounds, which is found after the kernel is looked up and before it is made.
  function refusalOfKernel(kernel) {
    const operand = { space: 'arena', at: 0, byteLength: 4, dtype: 'float32', shape: [2], offset: 0, strides: [1] };
    const step = { kind: 'kernel', label: 'Op', kernel, attrs: {}, inputs: [operand], outputs: [] };
    return refusalOf({ inputs: [], outputs: [], arenaBytes: 4, steps: [step] });
  }

  it('names a kernel that is missing', () => {
    expect(refusalOfKernel('teleport')).toBe('Op: the CPU has no kernel named teleport.');
  });

  it('finds every kernel in KernelAttrs, and checks its operands', () => {
    const source = readFileSync(new URL('../../../core/src/primitives/kernel-attrs.ts', import.meta.url), 'utf8');
    const names = source.slice(source.indexOf('interface KernelAttrs')).match(/(?<=^ {2})\w+(?=:)/gm);
    expect(names).toContain('matmul');
    for (const name of names) expect(refusalOfKernel(name)).toContain('must stay inside its buffer of 1 elements');
  });
});

import { Sketch } from '../loop/sketch.ts';

const filled = (size) => new Float32Array(size);

/** (variable, step): adds `step` to the variable in place, and returns the new value. It is slow at large sizes. */
export function incrementPlan(size, detours = 0) {
  const sketch = new Sketch({ columns: [size] });
  const variable = sketch.load(filled(size));
  let step = sketch.load([0], 'float32', { offset: 0, strides: [0] });
  const zero = sketch.apply('subtract', variable, variable);
  for (let i = 0; i < detours; i++) step = sketch.apply('add', step, sketch.apply('asinh', sketch.apply('tan', zero)));
  const sum = sketch.apply('add', variable, step);
  sketch.store(sum);
  sketch.store(sum, variable);
  const plan = sketch.plan();
  return { ...plan, outputs: plan.outputs.slice(0, 1) };
}

/** (a, b): their int32 quotients. It fails on a divisor of 0. */
export function quotientPlan(size) {
  const sketch = new Sketch({ columns: [size] });
  sketch.store(sketch.apply('divide', sketch.load(filled(size), 'int32'), sketch.load(filled(size), 'int32')));
  return sketch.plan();
}

/** Returns buffers of these sizes, and touches every byte of them. */
export function fillPlan(...byteLengths) {
  const steps = byteLengths.map((byteLength, at) => {
    const sketch = new Sketch({ columns: [byteLength / 4] });
    sketch.store(sketch.constant(1));
    return { ...sketch.plan().steps[0], outputs: [{ space: 'output', at, byteLength }] };
  });
  return { inputs: [], outputs: byteLengths, arenaBytes: 0, steps };
}

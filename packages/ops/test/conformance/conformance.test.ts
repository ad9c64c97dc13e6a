import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { CASES, expectMatch, signatureOf, toTensor, valuesOf } from './recorded.ts';

/** Every way of running a function. The last two leave the shape functions to cope with what they do not know. */
function modesOf(fn, inputs) {
  return {
    eager: fn,
    traced: tf.function(fn),
    'unknown dimensions': tf.function(fn, { inputSignature: signatureOf(inputs, (shape) => shape.map(() => -1)) }),
    'unknown ranks': tf.function(fn, { inputSignature: signatureOf(inputs, () => null) }),
  };
}

function checkRefusal({ id, error }, call, inputs) {
  for (const [mode, run] of Object.entries(modesOf(call, inputs))) {
    const read = () => run(inputs).forEach((output) => output.data());
    expect(read, `${id}, ${mode}`).toThrow(expect.objectContaining({ code: error }));
  }
}

function checkOutputs({ id, outputs, tolerance }, call, inputs) {
  for (const [mode, run] of Object.entries(modesOf(call, inputs))) {
    const results = run(inputs);
    outputs.forEach((want, i) => want && expectMatch(`${id}, ${mode}, output ${i}`, results[i], want, tolerance));
    // What a trace claims of a shape must hold of the result.
    run.trace?.(inputs).outline.forEach(({ staticShape }, i) => {
      const filled = staticShape?.map((dim, axis) => (dim === -1 ? results[i].shape[axis] : dim));
      expect(filled ?? results[i].shape, `${id}, ${mode}, static shape ${i}`).toEqual(results[i].shape);
    });
  }
}

function checkGradients({ id, gradient: { upstream, expected, tolerance } }, call, inputs) {
  const names = Object.keys(expected);
  const gradientOf = (forward) => (args) => {
    const sources = names.flatMap((name) => args[name]);
    const tape = new tf.GradientTape();
    tape.watch(sources);
    const [target] = tape.record(() => forward(args));
    return tape.gradient(target, sources, { outputGradients: toTensor(upstream) });
  };
  const modes = { ...modesOf(gradientOf(call), inputs), 'around a function': gradientOf(tf.function(call)) };
  for (const [mode, run] of Object.entries(modes)) {
    const gradients = run(inputs);
    names
      .flatMap((name) => expected[name])
      .forEach((want, i) => {
        if (gradients[i] === null && valuesOf(want).every((value) => value === 0)) return;
        expectMatch(`${id}, ${mode}, gradient ${i}`, gradients[i], want, tolerance, 0.01);
      });
  }
}

/** In these cases TensorFlow cuts a string at a zero byte. docs/ops/strings.md has the details. */
const WRONG_IN_TENSORFLOW = new Set(['StringLower/5', 'StringUpper/5']);

test.each([...CASES.keys()])('%s matches TensorFlow', (op) => {
  for (const recorded of CASES.get(op)) {
    if (WRONG_IN_TENSORFLOW.has(recorded.id)) continue;
    const inputs = Object.fromEntries(Object.entries(recorded.inputs).map(([name, item]) => [name, toTensor(item)]));
    const call = (args) => [tf.rawOps[op]({ ...args, ...recorded.attrs })].flat(2);
    (recorded.error ? checkRefusal : checkOutputs)(recorded, call, inputs);
    if (recorded.gradient) checkGradients(recorded, call, inputs);
  }
});

import { decodeData, encodeElements, findBackend } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { expect, it } from 'vitest';
import { randomLoop } from '../../kernels-cpu/test/loop/random-loop.ts';
import { firstDifference } from '../../kernels-cpu/test/loop/reference.ts';
import { describeOnGpu, expectAsOnCpu, sample, withGradients } from './gpu.ts';

const LOOPS = Number(process.env.TENSORLOOM_RANDOM_LOOPS ?? 40);

/** Makes a sketch run on the GPU, with a tuning. */
function moved(sketch, tuning) {
  const gpu = findBackend('GPU:0');
  sketch.run = () => {
    const inputs = sketch.inputs.map(({ values, dtype }) => gpu.upload(encodeElements(values, dtype)));
    const results = gpu.compile(sketch.plan(), tuning).run(inputs);
    return sketch.outputs.map(({ dtype, over }, at) => {
      const buffer = inputs[over] ?? results[at];
      const bytes = new Uint8Array(buffer.byteLength);
      gpu.download(buffer, bytes);
      return Array.from(decodeData(bytes, dtype), (value) => (dtype === 'bool' ? value === 1 : value));
    });
  };
  return sketch;
}

function normalized(x, gain) {
  const centred = x.subtract(x.reduceMean({ axis: -1, keepdims: true }));
  const variance = centred.square().reduceMean({ axis: -1, keepdims: true });
  return centred.multiply(tf.math.rsqrt(variance.add(1e-3))).multiply(gain);
}

describeOnGpu('fused loops', () => {
  it.each([
    ['for any shape', { largeFrom: Infinity, literal: false }, 0],
    ['for one shape', { largeFrom: 1, literal: true }, 10_000],
  ])('match the reference on random programs, in kernels %s', (_, tuning, first) => {
    for (let seed = first; seed < first + LOOPS; seed++) {
      expect(firstDifference(moved(randomLoop(seed), tuning)), `seed ${seed}`).toBeUndefined();
    }
  });

  it.each([[[700, 48]], [[43, 768]], [[9, 4096]], [[33, 1001]], [[3, 12_000]]])(
    'normalise %j and differentiate that',
    (shape) => {
      expectAsOnCpu(withGradients(normalized), [sample(shape), sample([shape[1]])], 1e-5);
    },
  );

  it.each(['float16', 'bfloat16'])('take %s eight at a time', (dtype) => {
    expectAsOnCpu(
      (x) => [tf.nn.softmax(x), x.multiply(x).reduceSum({ axis: 0 })],
      [sample([130, 256], dtype)],
      2 ** -7,
    );
  });

  it.each([[[300_000]], [[2, 70_001]]])('share the long rows of %j among blocks', (shape) => {
    expectAsOnCpu(
      (x) => [x.square().reduceSum({ axis: -1 }).sqrt(), x.reduceMax({ axis: -1 }), x.add(1)],
      [sample(shape)],
      1e-5,
    );
  });

  it.each([[[9000, 16]], [[40_001, 3]], [[3, 700, 36]]])('share the rows of %j among blocks', (shape) => {
    expectAsOnCpu((x) => [x.square().reduceSum({ axis: -2 }), x.reduceMin({ axis: -2 })], [sample(shape)], 1e-5);
  });

  it.each(['int8', 'float32', 'complex128'])('transpose %s through tiles', (dtype) => {
    expectAsOnCpu(
      (x) => tf.rawOps.Transpose({ x, perm: tf.constant(Int32Array.of(0, 2, 1)) }),
      [sample([3, 45, 70], 'float64').multiply(99).cast(dtype)],
    );
  });

  it('serve eager arithmetic of any size', () => {
    for (const size of [1, 257, 40_000, 40_001]) {
      const x = sample([size]);
      expect(tf.identity(x).multiply(2).data()).toEqual(x.data().map((value) => 2 * value));
    }
  });
});

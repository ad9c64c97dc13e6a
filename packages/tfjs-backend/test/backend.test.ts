import * as native from 'tensorloom';
import { afterEach, describe, expect, test } from 'vitest';
import * as tf from '../src/index.ts';

tf.env().set('IS_TEST', true);
afterEach(() => tf.setBackend('tensorloom'));

const random = (shape, seed = 1) => tf.randomUniform(shape, -1, 1, 'float32', seed);
const heldBytes = () => native.memory().liveBytes;
const stepsOf = (work) => native.profile(work).steps.reduce((sum, { calls }) => sum + calls, 0);

async function onCpu(work) {
  await tf.setBackend('cpu');
  const result = await work();
  await tf.setBackend('tensorloom');
  return result;
}

test('importing it chooses the backend, which has the kernels of the CPU backend', () => {
  const namesOn = (backend) => tf.getKernelsForBackend(backend).map(({ kernelName }) => kernelName);
  expect(tf.getBackend()).toBe('tensorloom');
  // That one draws on a browser's canvas.
  expect(namesOn('cpu').filter((name) => !namesOn('tensorloom').includes(name))).toEqual(['Draw']);
});

describe('waiting calls', () => {
  const chain = (x, factor = 2) => tf.tidy(() => x.mul(factor).add(1).tanh().square());

  test('a sequence that repeats becomes one loop, which takes scalars at run time', () => {
    const x = random([1000]);
    expect([1, 2, 3, 4].map((factor) => stepsOf(() => chain(x, factor).dataSync()))).toEqual([4, 4, 1, 1]);
    const expected = x.dataSync().map((value) => Math.tanh(value * 5 + 1) ** 2);
    tf.test_util.expectArraysClose(chain(x, 5).dataSync(), expected, 1e-6);
  });

  test('sequences that differ only in their wiring, or in what they keep, are told apart', () => {
    const [a, b] = [tf.tensor1d([5]), tf.tensor1d([2])];
    for (let run = 0; run < 4; run++) {
      expect(tf.tidy(() => a.sub(b).sub(a)).arraySync()).toEqual([-2]);
      expect(tf.tidy(() => a.sub(b).sub(b)).arraySync()).toEqual([1]);
      const kept = a.sub(b);
      expect([kept.sub(b).arraySync(), kept.arraySync()]).toEqual([[1], [3]]);
    }
  });

  test('one buffer may be read in two shapes', () => {
    const x = tf.tensor1d([1, 2]);
    for (let run = 0; run < 4; run++) {
      const outer = tf.tidy(() =>
        x
          .reshape([2, 1])
          .mul(x.reshape([1, 2]))
          .reshape([4])
          .neg(),
      );
      expect(outer.arraySync()).toEqual([-1, -2, -2, -4]);
    }
  });

  test('work that nobody wants is not done, however long', () => {
    const x = random([4]);
    tf.tidy(() => {
      let y = x.abs();
      for (let step = 0; step < 4000; step++) y = y.neg();
    });
    expect(stepsOf(() => x.square().dataSync())).toBe(1);
  });

  test('a call sees its inputs as they were', () => {
    const [values, begin] = [Float32Array.of(1, 2, 3), [0]];
    const variable = tf.variable(tf.tensor1d(values));
    const result = variable.neg().slice(begin, [2]);
    [values[0], begin[0]] = [9, 1];
    variable.assign(tf.zeros([3]));
    variable.dispose();
    expect(result.arraySync()).toEqual([-1, -2]);
  });

  test('bad shapes and indices are refused at the call', () => {
    const x = random([2, 3]).neg();
    expect(() => x.add(tf.ones([4]))).toThrow(/broadcast/);
    expect(() => x.gather([2])).toThrow(/GatherV2: index must be in \[0, 2\)/);
  });

  test('a result that cannot be computed fails when it is read, and spares the others', () => {
    const [huge, fine] = [tf.fill([2 ** 20, 2 ** 20], 1), tf.scalar(1).neg()];
    expect(fine.arraySync()).toBe(-1);
    expect(() => huge.neg().dataSync()).toThrow(expect.objectContaining({ code: 'ResourceExhausted' }));
    huge.dispose();
  });

  test('a loop that reads nothing is still fused', () => {
    const variable = tf.variable(random([100]));
    const loop = () => {
      for (let step = 0; step < 1000; step++) tf.tidy(() => void variable.assign(variable.mul(0.5).add(1).cos()));
    };
    loop();
    expect(stepsOf(loop)).toBeLessThan(1000);
  });
});

describe('memory', () => {
  test('data is freed with its last tensor', () => {
    const before = heldBytes();
    const x = tf.tensor1d(new Float32Array(2 ** 20));
    const flat = x.reshape([2, -1]);
    x.dispose();
    expect(heldBytes() - before).toBeGreaterThanOrEqual(2 ** 22);
    flat.dispose();
    expect(heldBytes()).toBeLessThanOrEqual(before);
  });

  test('waiting calls keep only so much of what was disposed of', () => {
    const before = heldBytes();
    const total = tf.variable(tf.scalar(0));
    const batch = new Float32Array(2 ** 21).fill(1);
    for (let step = 0; step < 40; step++) {
      tf.tidy(() => void total.assign(total.add(tf.tensor1d(batch).mean())));
      expect(heldBytes() - before).toBeLessThan(80 * 2 ** 20);
    }
    expect(total.arraySync()).toBe(40);
  });

  test('tensors move to another backend and back, even before they are computed', async () => {
    const x = tf.tensor1d([1, 2]).mul(2);
    const y = await onCpu(() => x.add(1));
    expect(y.mul(x).arraySync()).toEqual([6, 20]);
  });
});

test.each([
  ['a dense network', [6], () => [tf.layers.dense({ units: 8, activation: 'relu', inputShape: [6] })]],
  [
    'a convolutional network',
    [8, 8, 2],
    () => [
      tf.layers.conv2d({ filters: 8, kernelSize: 3, padding: 'same', useBias: false, inputShape: [8, 8, 2] }),
      tf.layers.batchNormalization(),
      tf.layers.reLU({ maxValue: 6 }),
      tf.layers.depthwiseConv2d({ kernelSize: 3, strides: 2, padding: 'same' }),
      tf.layers.maxPooling2d({ poolSize: 2 }),
      tf.layers.flatten(),
    ],
  ],
  [
    'a recurrent network',
    [4],
    () => [tf.layers.embedding({ inputDim: 4, outputDim: 3, inputLength: 4 }), tf.layers.lstm({ units: 5 })],
  ],
])('%s trains as it does on the CPU backend, and leaks nothing', async (_, shape, layers) => {
  const train = async () => {
    const model = tf.sequential({ layers: [...layers(), tf.layers.dense({ units: 2, activation: 'softmax' })] });
    model.setWeights(
      model.getWeights().map((weight, seed) =>
        random(weight.shape, seed + 1)
          .abs()
          .mul(0.3),
      ),
    );
    model.compile({ optimizer: 'adam', loss: 'sparseCategoricalCrossentropy' });
    const [x, y] = [
      random([24, ...shape])
        .abs()
        .mul(3),
      random([24], 2).step(),
    ];
    const fit = () => model.fit(x, y, { batchSize: 4, epochs: 2, shuffle: false, verbose: 0 });
    await fit();
    const held = tf.memory().numTensors;
    const { history } = await fit();
    expect(tf.memory().numTensors).toBe(held);
    return history.loss;
  };
  tf.test_util.expectArraysClose(await train(), await onCpu(train), 1e-4);
});

test.each([
  ['a division by 0', () => tf.floorDiv(tf.tensor1d([7, -7, 0], 'int32'), tf.tensor1d([0, 2, 0], 'int32'))],
  ['a remainder by 0', () => tf.mod(tf.tensor1d([7, -7], 'int32'), tf.tensor1d([0, 2], 'int32'))],
  ['a negative power', () => tf.pow(tf.tensor1d([2, 1], 'int32'), tf.scalar(-1, 'int32'))],
  ['a cast of infinity', () => tf.tensor1d([Infinity, NaN, -2.5]).toInt()],
  ['a sum of bools', () => tf.tensor1d([1, 1, 0], 'bool').sum()],
  ['a clip between fractions', () => tf.tensor1d([-3, 0, 3], 'int32').clipByValue(-1.5, 1.5)],
])('%s gives what it does on the CPU backend', async (_, compute) => {
  const described = (result) => [result.dtype, result.arraySync()];
  expect(described(compute())).toEqual(await onCpu(() => described(compute())));
});

describe('passing tensors between the libraries', () => {
  test('each side outlives the other', () => {
    const theirs = tf.tensor2d([[1, 2]]).neg();
    const ours = tf.toTensorloom(theirs);
    theirs.dispose();
    const back = tf.fromTensorloom(ours);
    ours.dispose();
    expect(back.arraySync()).toEqual([[-1, -2]]);
  });

  test('an integer that does not fit is refused', () => {
    expect(tf.fromTensorloom(native.constant([3n])).dtype).toBe('int32');
    expect(() => tf.fromTensorloom(native.constant([2n ** 40n]))).toThrow(/must fit int32/);
  });
});

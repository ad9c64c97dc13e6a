import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectAllClose, expectClose } from './compare.ts';

const { Sequential, initializers, input, layers, losses } = tf.keras;

const valuesOf = (tensor) => [...tensor.data()];

function gradientsOf(layer, x, options) {
  const tape = new tf.GradientTape();
  const total = tape.record(() => layer.apply(x, options).square().reduceSum());
  return [total, ...tape.gradient(total, layer.trainableWeights)];
}

describe('recurrent layers', () => {
  test.each(['SimpleRNN', 'LSTM', 'GRU'])('the gradient of %s is one plan, of one size for any length', (name) => {
    const layer = new layers[name](3, { returnSequences: true, dropout: 0.2, recurrentDropout: 0.2 });
    const inputSignature = [{ dtype: 'float32', shape: [-1, -1, 2] }];
    const step = tf.function((x) => gradientsOf(layer, x, { training: true }), { inputSignature });
    const [short, long] = [10, 1000].map((steps) => String(step.explain(tf.ones([4, steps, 2]))));
    expect(long.match(/^plan/gm)).toHaveLength(1);
    expect(long.match(/^while/gm)).toHaveLength(2);
    expect(long.match(/matmul/g)).toHaveLength(short.match(/matmul/g).length);
  });

  test('a model with masks exports with an unknown batch size and length', () => {
    const model = new Sequential([
      input([null], { dtype: 'int32' }),
      new layers.Embedding(9, 2, { maskZero: true }),
      new layers.Bidirectional(new layers.GRU(3, { returnSequences: true })),
      new layers.LSTM(2),
    ]);
    const predict = tf.function((ids) => model.apply(ids), { inputSignature: [{ dtype: 'int32', shape: [-1, -1] }] });
    const bytes = tf.exportGraphDef(predict.trace(tf.zeros([1, 1], { dtype: 'int32' })));
    const session = new tf.Session(tf.importGraphDef(bytes));
    session.run([], { targets: ['init'] });
    for (const shape of [
      [2, 5],
      [3, 8],
    ]) {
      const ids = tf.random.uniform(shape, { maxval: 9, dtype: 'int32' });
      expectClose(session.run('output_0', { feeds: { input_0: ids } }), valuesOf(model.apply(ids)));
    }
  });

  test('padding changes neither the output nor the loss of a batch', async () => {
    const model = new Sequential([
      input([null], { dtype: 'int32' }),
      new layers.Embedding(5, 2, { maskZero: true }),
      new layers.Bidirectional(new layers.LSTM(3, { returnSequences: true })),
      new layers.Dense(5, { activation: 'softmax' }),
    ]);
    model.compile({ optimizer: 'sgd', loss: 'sparse_categorical_crossentropy', metrics: ['accuracy'] });
    const score = (ids) => model.evaluate(tf.constant([ids], { dtype: 'int32' }), tf.constant([ids]), { verbose: 0 });
    expectClose(Object.values(await score([3, 1, 4, 0, 0])), Object.values(await score([3, 1, 4])));
  });

  test('a stateful layer goes on from batch to batch until it is reset', async () => {
    const [whole, pieces] = [false, true].map((stateful) => new layers.LSTM(3, { stateful }));
    const model = new Sequential([input([2, 1], { batchSize: 4 }), pieces]);
    const x = tf.random.normal([4, 4, 1]);
    const expected = valuesOf(whole.apply(x));
    pieces.setWeights(whole.getWeights());
    for (let round = 0; round < 2; round++) {
      await model.predict(x.get(':', ':2'), { verbose: 0 });
      expectClose(await model.predict(x.get(':', '2:'), { verbose: 0 }), expected);
      pieces.resetState();
    }
    expect(() => pieces.apply(tf.zeros([3, 2, 1]))).toThrow(/must have 4 samples, got 3/);
  });

  test('second derivatives are right', () => {
    const layer = new layers.LSTM(2, { dtype: 'float64' });
    const x = tf.random.normal([1, 3, 1], { dtype: 'float64' });
    const steepness = (at) =>
      tf
        .grad((y) => layer.apply(y).reduceSum())(at)
        .square()
        .reduceSum();
    const direction = tf.onesLike(x).multiply(1e-5);
    const slope = steepness(x.add(direction))
      .subtract(steepness(x.subtract(direction)))
      .divide(2e-5);
    expectClose(tf.grad(steepness)(x).reduceSum(), valuesOf(slope), 1e-8);
  });

  test.each(['mixed_bfloat16', 'mixed_float16'])('under %s the weights and gradients are float32', (dtype) => {
    const [mixed, full] = [dtype, 'float32'].map((policy) => new layers.GRU(3, { dtype: policy }));
    const x = tf.random.normal([2, 4, 2]);
    expect(mixed.apply(x).dtype).toBe(dtype.slice('mixed_'.length));
    full.build(x.shape);
    full.setWeights(mixed.getWeights());
    expectClose(gradientsOf(mixed, x)[1], valuesOf(gradientsOf(full, x)[1]), 0.05);
  });

  class OwnCell extends layers.RecurrentCell {
    stateSize = 3;
    inner = new layers.SimpleRNNCell(3);

    build(shape) {
      this.inner.build(shape);
    }

    call(x, { states }) {
      return this.inner.apply(x, { states });
    }
  }

  test.each([5, -1])('a cell of your own agrees with the built-in one, for a traced length of %d', (steps) => {
    const own = new layers.RNN(new OwnCell(), { returnSequences: true });
    const builtIn = new layers.RNN(own.cell.inner, { returnSequences: true });
    const [x, mask] = [
      tf.random.normal([2, 5, 2]),
      tf
        .constant([
          [0, 1, 0, 1, 1],
          [1, 1, 1, 0, 0],
        ])
        .cast('bool'),
    ];
    const inputSignature = [{ dtype: 'float32', shape: [-1, steps, 2] }];
    const traced = tf.function((given) => gradientsOf(own, given, { mask }), { inputSignature });
    expectAllClose(traced(x), gradientsOf(builtIn, x, { mask }).map(valuesOf));
  });

  test('Bidirectional gives each direction weights of its own', () => {
    const layer = new layers.Bidirectional(new layers.RNN([new OwnCell(), new layers.GRUCell(2)]));
    expect(layer.apply(tf.zeros([1, 2, 3])).shape).toEqual([1, 4]);
    expect(layer.weights).toHaveLength(12);
  });

  test("an LSTM's forget gate starts open", () => {
    const cell = new layers.LSTMCell(2);
    cell.build([-1, 3]);
    expect(cell.bias.array()).toEqual([0, 0, 1, 1, 0, 0, 0, 0]);
  });
});

test('attention drops weights only while training', () => {
  const layer = new layers.MultiHeadAttention(1, 2, { dropout: 0.5 });
  const x = tf.random.normal([1, 8, 2]);
  const [first, second, dropped] = [false, false, true].map((training) => layer.apply([x, x], { training }).array());
  expect(second).toEqual(first);
  expect(dropped).not.toEqual(first);
});

test('CTC costs Infinity, with no gradient, for labels that cannot fit the steps', () => {
  const loss = (logits) => new losses.CTC().apply([[1, 1]], logits);
  const { value, pullBack } = tf.vjp(loss, tf.zeros([1, 2, 2]));
  expect(value.item()).toBe(Infinity);
  expect(valuesOf(pullBack(tf.constant(1)).abs())).toEqual([0, 0, 0, 0]);
});

test.each([[[2, 2, 3]], [[3, 5]]])('Orthogonal gives an orthogonal matrix for %j', (shape) => {
  const matrix = new initializers.Orthogonal({ gain: 2 }).apply(shape).reshape([-1, shape.at(-1)]);
  const isWide = matrix.shape[0] < matrix.shape[1];
  const gram = tf.matmul(matrix, matrix, { transposeA: !isWide, transposeB: isWide });
  expectClose(gram, valuesOf(new initializers.Identity({ gain: 4 }).apply([3, 3])));
});

test("EinsumDense starts with the spread that its kernel's inputs and outputs call for", () => {
  const layer = new layers.EinsumDense('ab,bcd->acd', [20, 10]);
  layer.build([-1, 100]);
  expect(tf.math.reduceVariance(layer.kernel).item() / (2 / 300)).toBeCloseTo(1, 1);
});

test('sparsemax gives the nearest probabilities', () => {
  expectClose(tf.keras.activations.sparsemax(tf.constant([0.5, -1, 1])), [0.25, 0, 0.75]);
});

test.each([
  [() => new layers.LSTM(2).apply(tf.zeros([2, 3])), /LSTM .*rank 3 or more.*batch of sequences/],
  [() => new layers.LSTM(2, { unit: 1 }), /LSTM.*got 'unit'/],
  [() => new layers.LSTM(2).apply(tf.zeros([2, 0, 1])), /must have a step/],
  [
    () => new layers.LSTM(2).apply(tf.zeros([2, 3, 1]), { initialState: tf.zeros([2, 2]) }),
    /\[2,2\], \[2,2\], got \[2,2\]/,
  ],
  [() => new layers.GRU(2, { stateful: true }).apply(input([3, 1])), /Give batchSize/],
  [() => new layers.RNN(new layers.Dense(2)), /RecurrentCell/],
  [() => new layers.Bidirectional(new layers.GRU(2), { backwardLayer: new layers.GRU(2) }), /goBackwards/],
  [() => new layers.Bidirectional(new layers.GRU(2)).apply(tf.zeros([2, 3])), /batch of sequences/],
  [() => new layers.MultiHeadAttention(2, 2).apply(tf.zeros([2, 3, 4])), /give \[x, x\]/],
  [() => new layers.GroupQueryAttention(2, 3, 2), /multiple of/],
  [() => new layers.EinsumDense('ab->b', 2), /the equation must be like/],
  [() => new losses.Huber().apply(tf.zeros([3, 2]), tf.zeros([3, 2]), [1, 2]), /one weight for each sample/],
])('bad use %# is refused', (use, message) => {
  expect(use).toThrow(message);
});

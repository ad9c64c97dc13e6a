import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectClose } from './compare.ts';

const { Sequential, input, layers } = tf.keras;
const { Dataset } = tf.data;

const valuesOf = (tensor) => [...tensor.cast('float32').data()];
const TEXTS = ['good film', 'bad film', 'very good', 'very bad\nindeed'];

describe('adapt', () => {
  test('uneven batches with labels give the moments of the whole, even far from zero', async () => {
    const data = tf.random.normal([100, 3], { mean: 1000 });
    const layer = new layers.Normalization();
    await layer.adapt(Dataset.fromTensorSlices([data, tf.zeros([100])]).batch(33));
    const { mean, variance } = tf.nn.moments(data.cast('float64'), [0]);
    expectClose(layer.mean, valuesOf(mean));
    expectClose(layer.variance, valuesOf(variance));
  });

  test('batches give the vocabulary of the whole, and steps ends an endless dataset', async () => {
    const [whole, batched] = [0, 1].map(() => new layers.TextVectorization({ outputMode: 'tf_idf' }));
    whole.adapt(TEXTS);
    await batched.adapt(Dataset.from(TEXTS).batch(3).repeat(), { steps: 2 });
    expect(batched.getVocabulary()).toEqual(whole.getVocabulary());
    expectClose(batched.apply(tf.constant(TEXTS)), valuesOf(whole.apply(tf.constant(TEXTS))));
  });

  test('the quantiles of a stream are within epsilon', async () => {
    const layer = new layers.Discretization({ numBins: 4 });
    await layer.adapt(Dataset.fromTensorSlices(tf.random.uniform([2_500_000])).batch(10_000));
    expectClose([...layer.binBoundaries], [0.25, 0.5, 0.75], 0.01);
  });

  test.each([
    [() => new layers.IntegerLookup(), [1, 1, 2], [2, 2, 1]],
    [() => new layers.Discretization({ numBins: 2 }), [0, 1, 1], [5, 6, 7]],
    [() => new layers.Normalization({ axis: null }), [0, 1], [5, 9]],
  ])('a trace sees a later adapt %#', (make, first, second) => {
    const [layer, x] = [make(), tf.constant([1, 2])];
    layer.adapt(first);
    const traced = tf.function(() => layer.apply(x));
    const before = valuesOf(traced());
    layer.adapt(second);
    expect(valuesOf(traced())).toEqual(valuesOf(layer.apply(x)));
    expect(valuesOf(traced())).not.toEqual(before);
  });
});

describe('a model that takes text', () => {
  function classifier(options) {
    const vectorize = new layers.TextVectorization(options);
    vectorize.adapt(TEXTS);
    const reading = options.outputMode ? [] : [new layers.Embedding(30, 4, { maskZero: true }), new layers.GRU(4)];
    return new Sequential([input([1], { dtype: 'string' }), vectorize, ...reading, new layers.Dense(1)]);
  }

  const texts = tf.constant(TEXTS).reshape([-1, 1]);

  test('trains', async () => {
    const model = classifier({});
    model.compile({ optimizer: new tf.keras.optimizers.Adam({ learningRate: 0.05 }), loss: 'mse' });
    const { history } = await model.fit(texts, tf.constant([1, 0, 1, 0]), { epochs: 60, verbose: 0 });
    expect(history.loss.at(-1)).toBeLessThan(0.01);
  });

  test.each([
    {},
    { outputMode: 'multi_hot' },
    { outputMode: 'tf_idf', ngrams: [1, 2] },
    { split: 'character', standardize: null },
  ])('keeps its vocabulary in a file, with %j', async (options) => {
    const model = classifier(options);
    await model.save('ram://text.keras');
    const loaded = await tf.keras.loadModel('ram://text.keras');
    expect(loaded.layers[0].getVocabulary()).toEqual(model.layers[0].getVocabulary());
    expect(valuesOf(loaded.apply(texts))).toEqual(valuesOf(model.apply(texts)));
  });
});

describe('random layers', () => {
  const augmented = (layer, image) => layer.apply(tf.constant(image).broadcastTo([4000, 1, 2, 1]), { training: true });

  test.each([
    ['RandomBrightness', () => new layers.RandomBrightness(0.1), 74.5, 125.5],
    ['RandomContrast', () => new layers.RandomContrast([0.2, 0.4]), 80, 110],
    ['RandomTranslation', () => new layers.RandomTranslation(0, [-0.25, 0]), 100, 150],
    ['Solarization', () => new layers.Solarization({ additionFactor: 0.2, thresholdFactor: [1, 1] }), 100, 151],
  ])('%s draws evenly from its range, for each image', (_, make, low, high) => {
    tf.random.setSeed(1);
    const sorted = augmented(make(), [[100], [200]])
      .get(':', 0, 0, 0)
      .subtract(low)
      .divide(high - low)
      .sort();
    expectClose(sorted.gather(Int32Array.of(0, 1000, 2000, 3000, 3999)), [0, 0.25, 0.5, 0.75, 1], 0.03);
  });

  test('they take bytes, and leave images alone outside training', () => {
    const images = tf.random.uniform([2, 4, 4, 3], { maxval: 255, dtype: 'uint8' });
    const layer = new layers.Pipeline([
      new layers.RandomRotation(0.3),
      new layers.RandomHue(0.5),
      new layers.RandomFlip(),
    ]);
    expect(valuesOf(layer.apply(images))).toEqual(valuesOf(images));
    expect(valuesOf(layer.apply(images, { training: true }))).not.toEqual(valuesOf(images));
  });

  test('RandomCrop gives its size outside training too, and from images of any size', () => {
    const model = new Sequential([input([null, null, 3]), new layers.RandomCrop(2, 3)]);
    for (const training of [false, true])
      expect(model.apply(tf.ones([1, 5, 5, 3]), { training }).shape).toEqual([1, 2, 3, 3]);
  });
});

test.each([
  [() => new layers.Normalization().adapt([[1], [NaN]]), /must be finite/],
  [() => new layers.Normalization().adapt([]), /must have data/],
  [() => new layers.Discretization({ numBins: 2 }).apply(tf.ones([1])), /Call adapt first/],
  [() => new layers.Discretization({ binBoundaries: [2, 1] }), /rising order/],
  [() => new layers.StringLookup({ vocabulary: ['a', 'a'] }), /must come once.*"a"/],
  [
    () => new layers.StringLookup({ vocabulary: ['a'], numOovIndices: 0 }).apply(tf.constant(['b'])),
    /must be in the vocabulary/,
  ],
  [() => new layers.StringLookup({ vocabulary: ['a'] }).apply(tf.ones([1])), /must be strings/],
  [() => new layers.StringLookup({ outputMode: 'count' }).apply(tf.constant(['a'])), /Call adapt first/],
  [() => new layers.TextVectorization().apply(tf.constant([['a', 'b']])), /\[n\] or \[n,1\]/],
  [() => new layers.CategoryEncoding(2).apply(tf.constant([[2]])), /below numTokens/],
  [() => new layers.RandomRotation(45), /in \[-1, 1\], or a pair of them, got 45/],
  [() => new layers.Resizing(2, 2).apply(tf.ones([4, 4])), /an image or a batch/],
])('bad use %# is refused', (use, message) => {
  expect(use).toThrow(message);
});

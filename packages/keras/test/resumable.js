/** A run that draws on all that a backup must hold. It gives all that a user could compare. */
export async function train(tf, { folder, source = 'tensors', saveFreq = 2, units = 8, callbacks = [] }) {
  const { layers, callbacks: builtIn } = tf.keras;
  tf.random.setSeed(7);
  const inputs = tf.random.normal([40, 3]);
  const labels = tf.random.normal([40, 1]);
  const model = new tf.keras.Sequential([
    tf.keras.input([3]),
    new layers.Dense(units),
    new layers.BatchNormalization(),
    new layers.Dropout(0.3),
    new layers.GaussianNoise(0.1, { seed: 3 }),
    new layers.Dense(1),
  ]);
  model.compile({ optimizer: new tf.optimizers.Adam({ learningRate: 0.3 }), loss: 'mse', metrics: ['mae'] });
  const batches = tf.data.Dataset.fromTensorSlices([inputs, labels]).shuffle(20).batch(8);
  const options = {
    epochs: 8,
    verbose: 0,
    validationData: [inputs, labels],
    callbacks: [
      new builtIn.BackupAndRestore(folder, { saveFreq }),
      new builtIn.ReduceLROnPlateau({ patience: 2, factor: 0.5, minDelta: 0.5 }),
      new builtIn.EarlyStopping({ patience: 6, restoreBestWeights: true }),
      new builtIn.CSVLogger(`${folder}/log.csv`),
      ...callbacks,
    ],
  };
  const { history } = await {
    tensors: () => model.fit(inputs, labels, { ...options, batchSize: 8 }),
    dataset: () => model.fit(batches.prefetch(), options),
    endless: () => model.fit(batches.repeat(), { ...options, stepsPerEpoch: 4 }),
  }[source]();
  const log = await tf.io.gfile.readText(`${folder}/log.csv`);
  return { weights: model.weights.map((weight) => weight.array()), history, log };
}

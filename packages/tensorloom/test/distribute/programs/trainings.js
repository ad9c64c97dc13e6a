// Runs of Keras that must end alike in one process and under any strategy. No batch divides evenly among all replicas.
import * as tf from 'tensorloom';

const { layers, optimizers, losses } = tf.keras;
const quiet = { verbose: 0 };
const normal = (shape, seed) => tf.random.statelessNormal(shape, [seed, 0]);
const classes = (shape, maxval, seed) => tf.random.statelessUniform(shape, [seed, 1], { maxval, dtype: 'int32' });

function outcome(model, ...logs) {
  const weights = model.weights.flatMap((weight) => [...weight.data()]);
  return { weights, figures: logs.flatMap((each) => Object.values(each).flat()) };
}

function classifier() {
  const model = new tf.keras.Sequential([
    tf.keras.input([5]),
    new layers.Dense(8, { useBias: false, kernelRegularizer: 'l2' }),
    new layers.BatchNormalization({ synchronized: true, momentum: 0.5 }),
    new layers.Activation('tanh'),
    new layers.Dense(3),
  ]);
  const loss = new losses.SparseCategoricalCrossentropy({ fromLogits: true });
  model.compile({
    optimizer: new optimizers.Adam({ learningRate: 0.01, globalClipnorm: 1 }),
    loss,
    metrics: ['accuracy'],
  });
  return model;
}

class Regressor extends tf.keras.Model {
  dense = new layers.Dense(1);
  errors = new tf.keras.metrics.Mean({ name: 'errors' });

  call(inputs) {
    return this.dense.apply(inputs);
  }

  trainStep({ inputs, labels }) {
    const tape = new tf.GradientTape();
    const errors = tape.record(() => this.apply(inputs).subtract(labels).square());
    const loss = tape.record(() => errors.reduceMean());
    this.optimizer.apply(tape.gradient(loss, this.trainableWeights), this.trainableWeights);
    this.errors.updateState(errors);
    return { loss, errors: this.errors.result() };
  }
}

export const TRAININGS = {
  async 'shuffled arrays, validation and synchronised BatchNorm'(options = {}) {
    const model = classifier();
    const [x, y] = [normal([45, 5], 1), classes([45], 3, 2)];
    const settings = { ...quiet, epochs: 3, batchSize: 12, validationSplit: 0.15, ...options };
    const { history } = await model.fit(x, y, settings);
    return outcome(model, history, await model.evaluate(x, y, { ...quiet, batchSize: 11 }));
  },

  async 'a shuffled dataset, with masks and a last batch of one'() {
    const model = new tf.keras.Sequential([
      tf.keras.input([4], { dtype: 'int32' }),
      new layers.Embedding(4, 3, { maskZero: true }),
      new layers.GRU(3, { returnSequences: true }),
      new layers.Dense(2, { activation: 'softmax' }),
    ]);
    model.compile({ optimizer: new optimizers.SGD({ learningRate: 0.5 }), loss: 'sparse_categorical_crossentropy' });
    const batches = tf.data.Dataset.fromTensorSlices([classes([17, 4], 4, 3), classes([17, 4], 2, 4)]);
    return outcome(model, (await model.fit(batches.shuffle(17).batch(8), { ...quiet, epochs: 2 })).history);
  },

  async 'two heads, sample weights, and losses that are not plain means'() {
    const x = tf.keras.input([5]);
    const model = new tf.keras.Model(x, [new layers.Dense(1).apply(x), new layers.Dense(1).apply(x)]);
    const loss = ['sum', 'mean_with_sample_weight'].map((reduction) => new losses.MeanSquaredError({ reduction }));
    model.compile({ optimizer: new optimizers.LossScaleOptimizer(new optimizers.SGD()), loss });
    const [inputs, labels] = [normal([11, 5], 5), [normal([11, 1], 6), normal([11, 1], 7)]];
    const sampleWeight = normal([11], 8).abs();
    const { history } = await model.fit(inputs, labels, { ...quiet, batchSize: 8, sampleWeight });
    const first = await model.trainOnBatch(inputs, labels, { sampleWeight });
    return outcome(model, history, first, await model.trainOnBatch(inputs, labels, { sampleWeight }));
  },

  async 'a trainStep of its own'() {
    const model = new Regressor();
    model.compile({ optimizer: new optimizers.SGD({ learningRate: 0.1, momentum: 0.5 }) });
    const { history } = await model.fit(normal([15, 3], 9), normal([15, 1], 10), { ...quiet, batchSize: 8, epochs: 2 });
    return outcome(model, history);
  },
};

/** Every training, from one seed. */
export async function trainAll(seed) {
  const outcomes = {};
  for (const [name, train] of Object.entries(TRAININGS)) {
    tf.random.setSeed(seed);
    outcomes[name] = await train();
  }
  return outcomes;
}

/** What becomes of each kind of variable when replica n adds n + 1 to it. */
export function variableModes(strategy) {
  const modes = {};
  const id = () => tf.distribute.getReplicaContext().replicaId.cast('float32');
  for (const synchronization of ['auto', 'on_write', 'on_read', 'none']) {
    for (const aggregation of ['sum', 'mean', 'only_first_replica']) {
      const variable = strategy.scope(() => new tf.Variable(10, { synchronization, aggregation }));
      strategy.run(tf.function(() => void variable.assignAdd(id().add(1))));
      const copies = strategy.reduce(
        'sum',
        strategy.run(() => tf.oneHot(id().cast('int32'), strategy.replicas).multiply(variable)),
      );
      const read = synchronization === 'none' ? null : variable.item();
      modes[`${synchronization} ${aggregation}`] = { copies: copies.array(), read };
    }
  }
  return modes;
}

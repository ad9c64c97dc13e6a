// Tells two spirals apart, with a training loop of its own in place of `fit`.
import { parseArgs } from 'node:util';
import * as tf from 'tensorloom';

const { layers, losses, metrics, optimizers } = tf.keras;

const { values: args } = parseArgs({ options: { epochs: { type: 'string', default: '30' } } });
tf.random.setSeed(1);

const arms = tf.random.uniform([2000], { maxval: 2, dtype: 'int32' });
const radii = tf.random.uniform([2000], { minval: 0.2, maxval: 3 });
const angles = radii.multiply(2).add(arms.cast('float32').multiply(Math.PI));
const points = tf.stack([angles.cos().multiply(radii), angles.sin().multiply(radii)], { axis: 1 });
const batches = tf.data.Dataset.fromTensorSlices([points, arms] as const)
  .shuffle(2000)
  .batch(50);

const model = new tf.keras.Sequential([
  tf.keras.input([2]),
  new layers.Dense(32, { activation: 'tanh' }),
  new layers.Dense(32, { activation: 'tanh' }),
  new layers.Dense(2),
]);
const optimizer = new optimizers.Adam({ learningRate: 0.01 });
const crossentropy = new losses.SparseCategoricalCrossentropy({ fromLogits: true });
const accuracy = new metrics.SparseCategoricalAccuracy();

// The forward pass, the gradients, the update and the metric become one plan.
const step = tf.function((inputs: tf.Tensor, labels: tf.Tensor) => {
  const tape = new tf.GradientTape();
  const logits = tape.record(() => model.apply(inputs, { training: true }));
  const loss = tape.record(() => crossentropy.apply(labels, logits));
  optimizer.apply(tape.gradient(loss, model.trainableWeights), model.trainableWeights);
  accuracy.updateState(labels, logits);
});

for (let epoch = 1; epoch <= Number(args.epochs); epoch++) {
  accuracy.resetState();
  for await (const [inputs, labels] of batches) step(inputs, labels);
  console.log(`Epoch ${epoch}: accuracy ${accuracy.result().item().toFixed(3)}`);
}

// Trains a convolutional network on Fashion-MNIST: on the sample in data/, or on the full set with --data DIR.
import { parseArgs } from 'node:util';
import * as tf from 'tensorloom';
import { loadFashionMnist } from './dataset.ts';

const { layers, losses, optimizers } = tf.keras;

const { values: args } = parseArgs({ options: { data: { type: 'string' }, epochs: { type: 'string', default: '8' } } });
const epochs = Number(args.epochs);
const { train, test } = await loadFashionMnist(args.data);

tf.random.setSeed(1);

const model = new tf.keras.Sequential([
  tf.keras.input([28, 28, 1]),
  new layers.Conv2D(32, 3, { activation: 'relu' }),
  new layers.MaxPooling2D(),
  new layers.Conv2D(64, 3, { activation: 'relu' }),
  new layers.MaxPooling2D(),
  new layers.Flatten(),
  new layers.Dropout(0.25),
  new layers.Dense(128, { activation: 'relu' }),
  new layers.Dense(10),
]);
model.summary();

// Smaller steps towards the end let the weights settle.
const batchSize = 128;
const learningRate = new optimizers.schedules.PolynomialDecay(0.003, epochs * Math.ceil(train.labels.size / batchSize));
model.compile({
  optimizer: new optimizers.Adam({ learningRate }),
  loss: new losses.SparseCategoricalCrossentropy({ fromLogits: true }),
  metrics: ['accuracy'],
});

await model.fit(train.images, train.labels, { epochs, batchSize });

const { accuracy } = await model.evaluate(test.images, test.labels, { batchSize: 250, verbose: 0 });
console.log(`Test accuracy: ${(100 * accuracy).toFixed(2)}%`);

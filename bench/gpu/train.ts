// Fits a small convolutional network on GPU:0 to find an image's brightest quarter, and fails unless it learns.
import { gpuStatistics } from '@tensorloom/kernels-cuda';
import * as tf from 'tensorloom';

const [COUNT, SIDE, LEAST_ACCURACY] = [512, 8, 0.9];
const { layers } = tf.keras;

const quarters = Int32Array.from({ length: COUNT }, (_, i) => i % 4);
const light = Float32Array.from({ length: COUNT * SIDE * SIDE }, (_, i) => {
  const [row, column] = [Math.floor(i / SIDE) % SIDE, i % SIDE];
  return Number(2 * Number(row >= SIDE / 2) + Number(column >= SIDE / 2) === quarters[Math.floor(i / SIDE ** 2)]);
});

const shape = [COUNT, SIDE, SIDE, 1];
const [images, labels] = [
  tf.constant(light, { shape }).add(tf.random.normal(shape).multiply(0.5)),
  tf.constant(quarters),
];
const model = new tf.keras.Sequential([
  tf.keras.input(shape.slice(1)),
  new layers.Conv2D(8, 3, { padding: 'same' }),
  new layers.BatchNormalization({ momentum: 0.5 }),
  new layers.ReLU(),
  new layers.MaxPooling2D(),
  new layers.Flatten(),
  new layers.Dropout(0.1),
  new layers.Dense(4, { activation: 'softmax' }),
]);
model.compile({
  optimizer: new tf.keras.optimizers.Adam({ learningRate: 0.01 }),
  loss: 'sparse_categorical_crossentropy',
});
await model.fit(images, labels, { epochs: 2, batchSize: 32, verbose: 0 });

const scores = model.apply(images);
const guesses = scores.argmax({ axis: -1 }).data();
const accuracy = quarters.filter((quarter, i) => quarter === Number(guesses[i])).length / COUNT;
const { graphLaunches, fallbacks } = gpuStatistics();
console.log(
  `accuracy ${accuracy.toFixed(3)} on ${scores.device}, ${graphLaunches} graph launches, ${fallbacks} fallbacks`,
);
process.exitCode = accuracy >= LEAST_ACCURACY && graphLaunches > 0 ? 0 : 1;

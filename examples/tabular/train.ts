// Predicts from a CSV file which customers leave. The model takes the raw columns, text included.
import { parseArgs } from 'node:util';
import * as tf from 'tensorloom';
import { writeCustomers } from './customers.ts';

const { layers, metrics, optimizers } = tf.keras;

const { values: args } = parseArgs({ options: { epochs: { type: 'string', default: '10' } } });
tf.random.setSeed(1);
await writeCustomers('ram://customers.csv', 3000);

const rows = tf.data
  .csv('ram://customers.csv', { months: 'float32', bill: 'float32', plan: 'string', left: 'float32' })
  .map(({ months, bill, plan, left }) => [{ numbers: [months, bill], plan: [plan] }, left] as const);
const training = rows.skip(500).cache().shuffle(1000).batch(50);
const validation = rows.take(500).batch(250);

const normalize = new layers.Normalization();
await normalize.adapt(training.map(([{ numbers }]) => numbers));
const encodePlan = new layers.StringLookup({ outputMode: 'one_hot' });
await encodePlan.adapt(training.map(([{ plan }]) => plan));

const inputs = { numbers: tf.keras.input([2]), plan: tf.keras.input([1], { dtype: 'string' }) };
const features = new layers.Concatenate().apply([normalize.apply(inputs.numbers), encodePlan.apply(inputs.plan)]);
const hidden = new layers.Dense(16, { activation: 'relu' }).apply(features);
const model = new tf.keras.Model(inputs, new layers.Dense(1, { activation: 'sigmoid' }).apply(hidden));
model.compile({
  optimizer: new optimizers.Adam({ learningRate: 0.01 }),
  loss: 'binary_crossentropy',
  metrics: ['accuracy', new metrics.AUC()],
});
await model.fit(training, { epochs: Number(args.epochs), validationData: validation });

const { auc } = await model.evaluate(validation, { verbose: 0 });
console.log(`Area under the ROC curve: ${auc.toFixed(3)}`);

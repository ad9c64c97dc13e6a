import * as tf from 'tensorloom';

const inputs: tf.Tensor = tf.random.normal([256, 3]);
const labels = inputs.matmul(tf.constant([[1], [-2], [3]]));
const model: tf.keras.Model = new tf.keras.Sequential([tf.keras.input([3]), new tf.keras.layers.Dense(1)]);
model.compile({ optimizer: new tf.keras.optimizers.Adam({ learningRate: 0.1 }), loss: 'meanSquaredError' });
await model.fit(inputs, labels, { epochs: 20, batchSize: 32, verbose: 0 });

const { loss } = await model.evaluate(inputs, labels, { verbose: 0 });
if (!(loss < 0.01)) throw new Error(`The loss must fall below 0.01, got ${loss}.`);

// @ts-expect-error If the types had not resolved, any dtype would pass.
export const dtype: tf.DType = 'float31';

// An LSTM that forecasts a made-up hourly series, with a daily and a weekly cycle, six hours ahead.
import { parseArgs } from 'node:util';
import * as tf from 'tensorloom';

const { layers, optimizers } = tf.keras;
const [HISTORY, AHEAD] = [48, 6];

const { values: args } = parseArgs({ options: { epochs: { type: 'string', default: '10' } } });
tf.random.setSeed(1);

const hours = tf.range(3000).cast('float32');
const cycle = (period: number): tf.Tensor => hours.multiply((2 * Math.PI) / period).sin();
const series = tf.addN([cycle(24), cycle(168).multiply(0.5), tf.random.normal(hours.shape, { stddev: 0.1 })]);

/** Each stretch of history, and the value that comes `AHEAD` hours after its end. */
function examplesIn(part: tf.Tensor): [tf.Tensor, tf.Tensor] {
  const windows = tf.signal.frame(part, HISTORY + AHEAD, 1);
  return [windows.get(':', `:${HISTORY}`, null), windows.get(':', '-1:')];
}

// The test is on the future, so that none of its values is seen in training.
const [past, future] = series.split([2400, -1]).map(examplesIn);

const model = new tf.keras.Sequential([tf.keras.input([HISTORY, 1]), new layers.LSTM(32), new layers.Dense(1)]);
model.compile({ optimizer: new optimizers.Adam({ learningRate: 0.01 }), loss: 'mse', metrics: ['mae'] });
await model.fit(...past, { epochs: Number(args.epochs) });

const { mae } = await model.evaluate(...future, { verbose: 0 });
const [histories, outcomes] = future;
const naive = histories.get(':', -1).subtract(outcomes).abs().reduceMean().item();
console.log(`Mean error: ${mae.toFixed(3)}, against ${naive.toFixed(3)} for repeating the last value`);

// One rank of `main.ts`. The chief prints the median milliseconds of a step of `fit`, and the bytes that it exchanges.
import { median } from 'simple-statistics';
import * as tf from 'tensorloom';
import { WORKLOADS } from '../workloads.ts';

const [EPOCHS, STEPS] = [7, 8];

const strategy = new tf.distribute.MultiWorkerMirroredStrategy();
tf.config.setThreads(1);
const { model, inputs, labels, optimizer } = strategy.scope(WORKLOADS.resnet20);
const [x, y] = [inputs, labels].map((part) => tf.concat(new Array<tf.Tensor>(STEPS * strategy.replicas).fill(part), 0));
model.compile({ optimizer, loss: new tf.losses.SparseCategoricalCrossentropy({ fromLogits: true }) });

const ends: number[] = [];
const callbacks = [{ onEpochEnd: () => ends.push(performance.now()) }];
await model.fit(x, y, { epochs: EPOCHS, batchSize: labels.size * strategy.replicas, callbacks, verbose: 0 });
const stepMs = median(ends.slice(1).map((end, epoch) => (end - ends[epoch]) / STEPS));
if (strategy.isChief) console.log(JSON.stringify({ stepMs, bytes: 4 * model.countParams() }));

// Measures how a server fares while it runs models: the event loop's delay, its memory, and whether answers stay the same.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import * as tf from 'tensorloom';
import { describeHardware } from '../hardware.ts';

const USAGE = 'usage: pnpm bench:serving [PATTERN] [--requests N]';
const IN_FLIGHT = 32;
const SHAPES = 200;

interface Scenario {
  readonly requests: number;
  /** How many different inputs there are. */
  readonly kinds: number;
  save(folder: string): Promise<void>;
  input(kind: number): tf.Tensor;
}

/** The expansion, channels, repeats and first stride of each stage of MobileNetV2. */
const STAGES = [
  [1, 16, 1, 1],
  [6, 24, 2, 2],
  [6, 32, 3, 2],
  [6, 64, 4, 2],
  [6, 96, 3, 1],
  [6, 160, 3, 2],
  [6, 320, 1, 1],
];

function mobileNet(): tf.keras.Model {
  const { layers } = tf.keras;
  const normalized = (x: tf.Tensor): tf.Tensor => new layers.BatchNormalization().apply(x);
  const activated = (x: tf.Tensor): tf.Tensor => new layers.ReLU({ maxValue: 6 }).apply(normalized(x));
  const convolved = (x: tf.Tensor, filters: number, size = 1, strides = 1): tf.Tensor =>
    new layers.Conv2D(filters, size, { strides, padding: 'same', useBias: false }).apply(x);
  const image = tf.keras.input([-1, -1, 3]);
  let x = activated(convolved(image, 32, 3, 2));
  for (const [expansion, channels, repeats, firstStride] of STAGES) {
    for (let repeat = 0; repeat < repeats; repeat++) {
      const wide = expansion > 1 ? activated(convolved(x, expansion * x.shape[3])) : x;
      const strides = repeat === 0 ? firstStride : 1;
      const spread = activated(new layers.DepthwiseConv2D(3, { strides, padding: 'same', useBias: false }).apply(wide));
      const narrow = normalized(convolved(spread, channels));
      x = repeat === 0 ? narrow : new layers.Add().apply([x, narrow]);
    }
  }
  const pooled = new layers.GlobalAveragePooling2D().apply(activated(convolved(x, 1280)));
  return new tf.keras.Model(image, new layers.Dense(1000).apply(pooled));
}

function textClassifier(): tf.TracedFunction<[tf.Tensor], tf.Tensor> {
  const [embeddings, weights] = [
    [5000, 64],
    [64, 10],
  ].map((shape) => new tf.Variable(tf.random.normal(shape)));
  const classify = (text: tf.Tensor): tf.Tensor => {
    const [, words] = tf.rawOps.StringSplitV2({ input: tf.strings.lower(text), sep: ' ' });
    const vectors = tf.gather(embeddings, tf.strings.toHashBucketFast(words, 5000));
    return tf.matmul(tf.reduceMean(vectors, { axis: 0, keepdims: true }), weights);
  };
  return tf.function(classify, { inputSignature: [{ dtype: 'string', shape: [1] }] });
}

const picture = (kind: number, height: number, width: number): tf.Tensor =>
  tf.constant(new Float32Array(height * width * 3).fill(kind + 1), { shape: [1, height, width, 3] });

function scenarios(requests: number): Record<string, Scenario> {
  const save = (folder: string): Promise<void> => tf.savedModel.save(mobileNet(), folder);
  const sized = (kind: number): tf.Tensor => picture(kind, 128 + 4 * (kind % 20), 128 + 8 * Math.floor(kind / 20));
  const sentence = (kind: number): string =>
    Array.from({ length: 5 * kind + 1 }, (_, i) => `Word${i * kind}`).join(' ');
  return {
    'one shape': { requests, kinds: 8, save, input: (kind) => picture(kind, 224, 224) },
    '200 shapes': { requests: Math.max(requests / 10, SHAPES), kinds: SHAPES, save, input: sized },
    strings: {
      requests,
      kinds: SHAPES,
      save: (folder) => tf.savedModel.save(textClassifier(), folder),
      input: (kind) => tf.constant([sentence(kind)]),
    },
  };
}

async function measure({ requests, kinds, save, input }: Scenario, folder: string): Promise<string> {
  await save(folder);
  const model = await tf.loadModel(folder);
  const answer = async (kind: number): Promise<string> => {
    // Nothing is disposed of, as in a server written without a thought for that.
    const [output] = Object.values(await model.run(input(kind)));
    return Buffer.from(output.bytes()).toString('latin1');
  };
  const answers = Array.from({ length: kinds }, () => new Set<string>());
  const megabytes: number[] = [];
  const delay = monitorEventLoopDelay({ resolution: 1 });
  let [started, ended] = [0, 0];
  const client = async (): Promise<void> => {
    while (started < requests) {
      const kind = started++ % kinds;
      // Each request arrives in a turn of the event loop, as it would from a socket.
      await new Promise(setImmediate);
      answers[kind].add(await answer(kind));
      if (++ended % Math.ceil(requests / 5) === 0) megabytes.push(Math.round(process.memoryUsage.rss() / 2 ** 20));
    }
  };
  const start = performance.now();
  delay.enable();
  await Promise.all(Array.from({ length: IN_FLIGHT }, client));
  delay.disable();
  const rate = (1000 * requests) / (performance.now() - start);
  for (let kind = 0; kind < kinds; kind++) answers[kind].add(await answer(kind));
  const ms = (nanoseconds: number): string => `${(nanoseconds / 1e6).toFixed(1)} ms`;
  const agreement = answers.every(({ size }) => size === 1) ? 'equal' : 'DIFFER FROM';
  return [
    `${requests} requests at ${rate.toFixed(0)} a second`,
    `delay p99 ${ms(delay.percentile(99))}, most ${ms(delay.max)}`,
    `resident MiB after each fifth ${megabytes.join(' ')}`,
    `answers ${agreement} the serial ones`,
  ].join('; ');
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { requests: { type: 'string', default: '10000' }, help: { type: 'boolean' } },
});
if (values.help || !(Number(values.requests) >= SHAPES)) console.log(USAGE);
else {
  const chosen = Object.entries(scenarios(Number(values.requests))).filter(([name]) =>
    name.match(positionals[0] ?? ''),
  );
  for (const [name, scenario] of chosen) console.log(`${name}: ${await measure(scenario, 'ram://served')}`);
  console.log(`${IN_FLIGHT} in flight. Hardware: ${describeHardware()}.`);
}

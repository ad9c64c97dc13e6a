// Runs ordinary TensorFlow.js programs on one engine, and writes their answers and times as JSON.
//
// usage: node tfjs-programs.js JOB, where JOB is the JSON of a `Job` in bench/src/tfjs/engines.ts
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { performance } from 'node:perf_hooks';
import process from 'node:process';
import { pathToFileURL } from 'node:url';

const job = JSON.parse(process.argv[2]);
const require = createRequire(join(job.project, 'package.json'));
const tf = require(job.standsForNode ? '@tensorflow/tfjs-node' : '@tensorflow/tfjs');
const faceApi = require(`@vladmandic/face-api/dist/face-api.${job.standsForNode ? 'node' : 'node-wasm'}.js`);
if (!job.standsForNode) await tf.setBackend(job.backend);
if (tf.getBackend() !== job.backend) throw new Error(`The backend must be ${job.backend}, got ${tf.getBackend()}.`);

const photo = tf.tensor3d(new Int32Array(readFileSync(job.photo.path)), job.photo.shape, 'int32');

const coordinates = (points) => points.flatMap(({ x, y }) => [x / photo.shape[1], y / photo.shape[0]]);

async function faces(detector, options) {
  const folder = join(dirname(require.resolve('@vladmandic/face-api')), '../model');
  const nets = [detector, 'faceLandmark68Net', 'faceExpressionNet', 'ageGenderNet', 'faceRecognitionNet'];
  for (const net of nets) await faceApi.nets[net].loadFromDisk(folder);
  return async () => {
    const found = await faceApi
      .detectAllFaces(photo, options)
      .withFaceLandmarks()
      .withFaceExpressions()
      .withAgeAndGender()
      .withFaceDescriptors();
    return found.flatMap(({ detection, landmarks, expressions, age, genderProbability, descriptor }) => [
      detection.score,
      ...coordinates([detection.box.topLeft, detection.box.bottomRight, ...landmarks.positions]),
      ...Object.values(expressions),
      age / 100,
      genderProbability,
      ...descriptor,
    ]);
  };
}

async function nsfw(name) {
  // Its CommonJS build takes many seconds to load a model.
  const { load } = await import(pathToFileURL(join(dirname(require.resolve('nsfwjs')), '../esm/index.js')));
  const model = await load(name);
  return async () => {
    const classes = await model.classify(photo);
    return classes.sort((a, b) => a.className.localeCompare(b.className)).map(({ probability }) => probability);
  };
}

/** An epoch, whose answer is its loss. */
function training(layers, batches) {
  const batchSize = 128;
  const model = tf.sequential({ layers: [...layers, dense(10, 'softmax')] });
  model.compile({ optimizer: 'adam', loss: 'categoricalCrossentropy', metrics: ['accuracy'] });
  const x = tf.randomUniform([batches * batchSize, ...model.inputs[0].shape.slice(1)], 0, 1, 'float32', 1);
  const y = tf.oneHot(tf.randomUniformInt([batches * batchSize], 0, 10, 2), 10).toFloat();
  return async () => (await model.fit(x, y, { batchSize, shuffle: false, verbose: 0 })).history.loss;
}

const kernelInitializer = tf.initializers.glorotUniform({ seed: 3 });
const dense = (units, activation, inputShape) => tf.layers.dense({ units, activation, inputShape, kernelInitializer });
const convolution = (filters, inputShape) => [
  tf.layers.conv2d({ filters, kernelSize: 3, activation: 'relu', inputShape, kernelInitializer }),
  tf.layers.maxPooling2d({ poolSize: 2 }),
];

const PROGRAMS = {
  'face-api, SSD': () => faces('ssdMobilenetv1', new faceApi.SsdMobilenetv1Options()),
  'face-api, tiny': () => faces('tinyFaceDetector', new faceApi.TinyFaceDetectorOptions()),
  'nsfwjs, MobileNetV2': () => nsfw('MobileNetV2'),
  'nsfwjs, MobileNetV2Mid': () => nsfw('MobileNetV2Mid'),
  'nsfwjs, InceptionV3': () => nsfw('InceptionV3'),
  'fit, mlp': () => training([dense(512, 'relu', [784]), dense(256, 'relu')], 20),
  'fit, cnn': () => training([...convolution(32, [28, 28, 1]), ...convolution(64), tf.layers.flatten()], 4),
};

async function measure(prepare) {
  const run = await prepare();
  const [answers, times] = [[], []];
  let end = Infinity;
  while (times.length < job.warmUps + job.runs || performance.now() < end) {
    if (times.length === job.warmUps) end = performance.now() + job.seconds * 1000;
    const start = performance.now();
    const answer = await run();
    times.push(performance.now() - start);
    if (answers.length < job.warmUps + job.runs) answers.push(answer);
  }
  return { answers, times };
}

const outcomes = {};
for (const [name, prepare] of Object.entries(PROGRAMS)) {
  if (!new RegExp(job.pattern).test(name)) continue;
  outcomes[name] = await measure(prepare).catch((error) => ({ error: error.message.split('\n')[0] }));
}
writeFileSync(job.report, JSON.stringify(outcomes));

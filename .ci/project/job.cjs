// What each kind of project does with the library. Beside training, it reaches all that is loaded at first use.
const assert = require('node:assert/strict');
const { mkdtempSync, rmSync } = require('node:fs');
const { join } = require('node:path');

async function train(tf) {
  tf.random.setSeed(1);
  const inputs = tf.random.normal([256, 3]);
  const labels = inputs.matmul(tf.constant([[1], [-2], [3]]));
  const model = new tf.keras.Sequential([tf.keras.input([3]), new tf.keras.layers.Dense(1)]);
  model.compile({ optimizer: new tf.keras.optimizers.Adam({ learningRate: 0.1 }), loss: 'meanSquaredError' });
  await model.fit(inputs, labels, { epochs: 20, batchSize: 32, verbose: 0 });
  const { loss } = await model.evaluate(inputs, labels, { verbose: 0 });
  assert.ok(loss < 0.01, `The loss must fall below 0.01, got ${loss}.`);
  return model;
}

function codeImages(tf) {
  const image = tf.constant(new Uint8Array(8 * 8 * 3).fill(200), { shape: [8, 8, 3] });
  assert.equal(tf.io.decodePng(tf.io.encodePng(image)).data()[0], 200);
  for (const progressive of [false, true]) {
    assert.equal(tf.io.decodeJpeg(tf.io.encodeJpeg(image, { progressive })).shape.join(), '8,8,3');
  }
}

async function useFiles(tf, model, folder) {
  const saved = join(folder, 'model.keras');
  await model.save(saved);
  const loaded = await tf.loadModel(saved);
  assert.equal(loaded.weights[0].array().join(), model.weights[0].array().join());

  const path = join(folder, 'table.csv');
  await tf.io.gfile.write(path, 'a,b\n1,2\n');
  assert.equal((await tf.io.gfile.glob(join(folder, '*.csv'))).length, 1);
  assert.equal((await tf.data.csv(path, ['a', 'b']).toArray()).length, 1);
}

module.exports = async function runJob(tf) {
  const model = await train(tf);
  codeImages(tf);
  assert.equal(tf.strings.regexFullMatch('abc', 'a.*').item(), true);
  const folder = mkdtempSync('files-');
  try {
    await useFiles(tf, model, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
  return 'done';
};

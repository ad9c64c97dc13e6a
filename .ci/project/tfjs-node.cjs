// A program written for tfjs-node, which must run on the package that is installed under that name.
const assert = require('node:assert/strict');
const tf = require('@tensorflow/tfjs-node');

async function main() {
  assert.equal(tf.getBackend(), 'tensorloom');
  assert.equal(tf.Tensor, require('@tensorflow/tfjs').Tensor);
  assert.equal((await import('@tensorflow/tfjs-node')).default.node, tf.node);

  const pixels = tf.node.decodeImage(await tf.node.encodePng(tf.ones([2, 2, 3], 'int32')));
  const model = tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [12] })] });
  await model.save('file://tfjs-model');
  const loaded = await tf.loadLayersModel('file://tfjs-model/model.json');
  const x = pixels.toFloat().reshape([1, 12]);
  assert.deepEqual(await loaded.predict(x).array(), await model.predict(x).array());
}

main();

import { once } from 'node:events';
import * as tf from 'tensorloom';
import { afterAll, expect, test } from 'vitest';
import { loadClassifier } from '../classifier.ts';
import { MAX_UPLOAD_BYTES, imageServer } from '../server.ts';

const meanColour = tf.function((images) => tf.reduceMean(images, { axis: [1, 2] }), {
  inputSignature: [{ dtype: 'float32', shape: [-1, 4, 4, 3] }],
});
await tf.savedModel.save(meanColour, 'ram://colours');
const classify = await loadClassifier('ram://colours', { labels: ['red', 'green', 'blue'], range: [0, 1] });
const server = imageServer(classify).listen(0, '127.0.0.1');
await once(server, 'listening');
afterAll(() => void server.close().closeAllConnections());

const post = (body, path = '/classify') =>
  fetch(`http://127.0.0.1:${server.address().port}${path}`, { method: 'POST', body });
const png = (colour, side) =>
  tf.io.encodePng(tf.broadcastTo(tf.constant(colour, { dtype: 'uint8' }), [side, 9, 3])).data()[0];

test('it classifies images of any size that arrive together, as bodies or in forms', async () => {
  const form = new FormData();
  form.set('image', new Blob([png([0, 0, 255], 3)]), 'blue.png');
  const answers = await Promise.all([png([255, 51, 0], 20), form].map(async (body) => (await post(body)).json()));
  expect(answers.map(({ predictions }) => predictions[0].label)).toEqual(['red', 'blue']);
  expect(answers[0].predictions[1]).toEqual({ label: 'green', score: expect.closeTo(0.2) });
});

test('it refuses what is no image, is too large, or goes elsewhere', async () => {
  const responses = [await post('text'), await post(new Uint8Array(MAX_UPLOAD_BYTES + 1)), await post('', '/other')];
  expect(responses.map(({ status }) => status)).toEqual([400, 413, 404]);
});

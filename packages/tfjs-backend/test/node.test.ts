import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import * as native from 'tensorloom';
import { afterAll, describe, expect, test, vi } from 'vitest';
import tf from '../src/index.ts';

const scratch = mkdtempSync(join(tmpdir(), 'tensorloom-tfjs-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function smallModel() {
  const model = tf.sequential({ layers: [tf.layers.dense({ units: 2, inputShape: [3] })] });
  model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
  return model;
}

const [x, y] = [tf.ones([4, 3]), tf.zeros([4, 2])];

describe('images', () => {
  const image = tf.range(0, 192, 1, 'int32').reshape([8, 8, 3]);

  test('a PNG comes back as it was, in int32', async () => {
    const file = Buffer.from(await tf.node.encodePng(image));
    for (const decoded of [tf.node.decodePng(file), tf.node.decodeImage(file)]) {
      expect([decoded.dtype, decoded.arraySync()]).toEqual(['int32', image.arraySync()]);
    }
    expect(tf.node.decodeImage(file, 1).shape).toEqual([8, 8, 1]);
  });

  test('a JPEG comes back nearly so', async () => {
    const file = await tf.node.encodeJpeg(image, 'rgb', 100, false, false, false);
    expect(tf.node.decodeJpeg(file).sub(image).abs().max().arraySync()).toBeLessThan(4);
    expect(tf.node.decodeJpeg(file, 3, 2).shape).toEqual([4, 4, 3]);
  });

  test('a BMP and a GIF decode', () => {
    const pixels = tf.toTensorloom(image).cast('uint8');
    const [bmp] = native.image.encodeBmp(pixels).data();
    const [gif] = native.image.encodeGif(native.stack([pixels, pixels])).data();
    expect(tf.node.decodeBmp(bmp).arraySync()).toEqual(image.arraySync());
    expect(tf.node.decodeGif(gif).shape).toEqual([2, 8, 8, 3]);
    expect(tf.node.decodeImage(gif, 3, 'int32', false).shape).toEqual([8, 8, 3]);
  });

  test('tidy frees what was decoded', async () => {
    const file = await tf.node.encodePng(image);
    const held = tf.memory().numTensors;
    tf.tidy(() => void tf.node.decodeImage(file));
    expect(tf.memory().numTensors).toBe(held);
  });

  test('what is no image is refused', () => {
    expect(() => tf.node.decodeImage('cat.jpg')).toThrow(/decodeImage: the contents must be the bytes of a file/);
    expect(() => tf.node.decodeImage(Buffer.from('text'))).toThrow(/DecodeImage/);
    expect(() => tf.node.decodeImage(Buffer.from(''), 3, 'float32')).toThrow(/dtype must be 'int32'/);
  });
});

describe('file://', () => {
  const model = smallModel();
  const predictionOf = (loaded) => loaded.predict(x).arraySync();

  async function saved(name) {
    const folder = join(scratch, name, 'my model');
    await model.save(`file://${relative('.', folder)}`, { includeOptimizer: true });
    return folder;
  }

  test('a model is saved and loaded, by a relative or an absolute path', async () => {
    const folder = await saved('plain');
    expect(readdirSync(folder).sort()).toEqual(['model.json', 'weights.bin']);
    for (const from of [`file://${folder}/model.json`, `file://${folder}`, tf.io.fileSystem(`${folder}/model.json`)]) {
      const loaded = await tf.loadLayersModel(from);
      expect(predictionOf(loaded)).toEqual(predictionOf(model));
      expect(loaded.optimizer.getClassName()).toBe('SGD');
    }
  });

  test('a model that an editor has saved again loads', async () => {
    const path = join(await saved('edited'), 'model.json');
    const spaced = JSON.stringify(JSON.parse(readFileSync(path, 'utf8')), null, 2);
    writeFileSync(path, `\ufeff${spaced.replaceAll('\n', '\r\n')}\r\n`);
    expect(predictionOf(await tf.loadLayersModel(`file://${path}`))).toEqual(predictionOf(model));
  });

  test('a missing or damaged model is refused', async () => {
    const folder = await saved('damaged');
    const [path, url] = [join(folder, 'model.json'), `file://${folder}/model.json`];
    const json = readFileSync(path, 'utf8');
    await expect(tf.loadLayersModel(`file://${folder}/other.json`)).rejects.toThrow(/other\.json/);
    writeFileSync(join(folder, 'weights.bin'), new Uint8Array(8));
    await expect(tf.loadLayersModel(url)).rejects.toThrow(/should have 6 values/);
    writeFileSync(path, json.replace('weights.bin', '../weights.bin'));
    await expect(tf.loadLayersModel(url)).rejects.toThrow(/\.\.\/weights\.bin/);
    writeFileSync(path, json.replace('"paths"', '"names"'));
    await expect(tf.loadLayersModel(url)).rejects.toThrow(/weightsManifest must be a list/);
    writeFileSync(path, '[]');
    await expect(tf.loadLayersModel(url)).rejects.toThrow(/must have a modelTopology/);
  });
});

test('a SavedModel takes and gives tensors in each form, and int32 for int64', async () => {
  const folder = join(scratch, 'saved-model');
  const signature = { inputSignature: [{ ids: { dtype: 'int64', shape: [-1] } }] };
  await native.savedModel.save(
    native.function(({ ids }) => ({ next: ids.add(1), total: native.reduceSum(ids) }), signature),
    folder,
  );
  const model = await tf.node.loadSavedModel(folder);
  const ids = tf.tensor1d([1, 2], 'int32');
  expect(model.inputs).toEqual([{ name: 'ids', dtype: 'int32', shape: [-1] }]);
  expect(model.predict({ ids }).next.arraySync()).toEqual([2, 3]);
  expect(model.predict(ids).map((output) => output.arraySync())).toEqual([[2, 3], 3]);
  expect(model.execute([ids], 'total').arraySync()).toBe(3);
  expect(() => model.predict([ids, ids])).toThrow(/a tensor for each of \[ids\], got 2/);
  expect(() => model.execute(ids, 'sum')).toThrow(/one of next, total, got 'sum'/);
  expect(tf.node.getNumOfSavedModels()).toBe(1);
  model.dispose();
  expect(tf.node.getNumOfSavedModels()).toBe(0);
  await expect(tf.node.loadSavedModel(folder, ['train'])).rejects.toThrow(/the tags must be \[serve\]/);
});

describe('reporting', () => {
  const eventsIn = (...path) => readFileSync(join(...path, readdirSync(join(...path))[0]), 'latin1');

  test('tensorBoard writes losses and weights', async () => {
    const logs = join(scratch, 'logs');
    const callbacks = tf.node.tensorBoard(logs, { updateFreq: 'batch', histogramFreq: 1 });
    await smallModel().fit(x, y, { epochs: 2, batchSize: 2, validationData: [x, y], callbacks, verbose: 0 });
    const counts = (events) => [/epoch_loss/g, /batch_loss/g, /kernel/g].map((tag) => events.match(tag)?.length ?? 0);
    expect(counts(eventsIn(logs, 'train'))).toEqual([2, 4, 2]);
    expect(counts(eventsIn(logs, 'val'))[0]).toBe(2);
    expect(() => tf.node.tensorBoard(logs, { updateFreq: 'never' })).toThrow(/updateFreq must be/);
  });

  test('summaryFileWriter takes tensors and numbers', async () => {
    const writer = tf.node.summaryFileWriter(join(scratch, 'summaries'));
    writer.scalar('rate', 0.5, 1);
    writer.scalar('rate', tf.scalar(0.25), 2);
    await writer.flush();
    expect(eventsIn(scratch, 'summaries').match(/rate/g)).toHaveLength(2);
  });

  test('fit prints a line for each epoch', async () => {
    using log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
    await smallModel().fit(x, y, { epochs: 2 });
    expect(log.mock.calls.flat()).toEqual([1, 2].map((n) => expect.stringMatching(`^Epoch ${n}/2 - \\d+ ms - loss: `)));
  });
});

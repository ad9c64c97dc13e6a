import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const { gfile } = tf.io;
const recorded = (name) => gfile.join(import.meta.dirname, name);

test.each(['records.tfrecord', 'records.tfrecord.gz'])("TensorFlow's %s is read", async (name) => {
  const features = { label: new tf.io.FixedLenFeature([], 'int64') };
  const batches = tf.data.tfRecords(recorded(name)).take(3).batch(3);
  const [{ label }] = await batches.map((records) => tf.io.parseExample(records, features)).toArray();
  expect(label.array()).toEqual([3n, -5n, 2n ** 60n]);
});

test("the records that we write are TensorFlow's, byte for byte", async () => {
  await tf.data.writeTFRecords('ram://same', [
    ...[3n, -5n, 2n ** 60n].map((label) => tf.io.encodeExample({ label })),
    '',
  ]);
  expect([...(await gfile.read('ram://same'))]).toEqual([...(await gfile.read(recorded('records.tfrecord')))]);
});

test.each(['none', 'gzip', 'zlib'])('records of every size come back, with compression %s', async (compression) => {
  const records = [0, 1, 3 << 20, 700_000, 700_000, 5].map((length) =>
    new Uint8Array(length).map((_, index) => index * length),
  );
  await tf.data.writeTFRecords('ram://sizes', records, { compression });
  const read = await tf.data.tfRecords('ram://sizes', { compression }).toArray();
  expect(read.map((record, index) => Buffer.compare(record, records[index]))).toEqual([0, 0, 0, 0, 0, 0]);
});

test('any damaged byte or lost tail is DataLoss', async () => {
  const whole = await gfile.read(recorded('records.tfrecord'));
  const compressed = await gfile.read(recorded('records.tfrecord.gz'));
  const flipped = [...whole.keys()].map((at) => ['a', whole.map((byte, index) => (index === at ? byte ^ 1 : byte))]);
  for (const [name, bytes] of [
    ...flipped,
    ['a', whole.subarray(0, -1)],
    ['a', compressed],
    ['a.gz', compressed.subarray(0, -9)],
    ['a.gz', whole],
  ]) {
    await gfile.write(`ram://${name}`, bytes);
    await expect(tf.data.tfRecords(`ram://${name}`).toArray()).rejects.toMatchObject({ code: 'DataLoss' });
  }
  await expect(tf.data.tfRecords('ram://none.gz').toArray()).rejects.toMatchObject({ code: 'NotFound' });
});

test('a write that fails leaves the old file, and nothing else', async () => {
  tf.io.writeFile('ram://kept/file.gz', 'old');
  await expect(tf.data.writeTFRecords('ram://kept/file.gz', ['fine', 7])).rejects.toThrow('a record must be bytes');
  expect([await gfile.listdir('ram://kept'), await gfile.readText('ram://kept/file.gz')]).toEqual([['file.gz'], 'old']);
});

test('lines come from several files, with any endings', async () => {
  const long = 'x'.repeat(2 ** 20 - 1);
  tf.io.writeFile('ram://text/1.txt', '\uFEFFa\r\n\r\nb');
  tf.io.writeFile('ram://text/2.txt', `${long}\r\nc\n`);
  const lines = tf.data.listFiles('ram://text/*.txt').flatMap((path) => tf.data.textLines(path));
  expect(await lines.toArray()).toEqual(['a', '', 'b', long, 'c']);
  await expect(tf.data.listFiles('ram://text/*.csv').toArray()).rejects.toMatchObject({ code: 'NotFound' });
});

test('an image folder has a class for each subfolder, and names a file that is broken', async () => {
  const png = (level, shape) => tf.image.encodePng(tf.fill(shape, level).cast('uint8'));
  tf.io.writeFile('ram://pets/dog/deep/1.PNG', png(200, [5, 3, 1]));
  tf.io.writeFile('ram://pets/cat/1.png', png(10, [4, 4, 4]));
  for (const stray of ['cat/._1.png', 'cat/notes.txt', 'cat/.cache/1.png', '__MACOSX/1.png', 'README'])
    tf.io.writeFile(`ram://pets/${stray}`, '');
  const { dataset, classNames } = await tf.data.imageFolder('ram://pets', { imageSize: [2, 2], shuffle: false });
  const [[images, labels]] = await dataset.batch(4).toArray();
  expect([classNames, images.shape, images.reduceMean({ axis: [1, 2, 3] }).array(), labels.array()]).toEqual([
    ['cat', 'dog'],
    [2, 2, 2, 3],
    [10, 200],
    [0, 1],
  ]);

  tf.io.writeFile('ram://pets/cat/2.jpg', 'not an image');
  await expect((await tf.data.imageFolder('ram://pets')).dataset.toArray()).rejects.toThrow('ram://pets/cat/2.jpg: ');
  await expect(tf.data.imageFolder('ram://pets/cat')).rejects.toThrow('must have a subfolder');
});

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { formatIdx } from '../idx.ts';
import { readSplit, SAMPLE_FOLDER } from '../splits.ts';

const images = (count, side = 28) => ({ shape: [count, side, side], values: new Uint8Array(count * side * side) });
const labels = (...values) => ({ shape: [values.length], values: Uint8Array.from(values) });

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'fashion-mnist-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, array] of Object.entries(files)) writeFileSync(join(folder, name), formatIdx(array));
  return folder;
}

test.each([
  ['train', 500],
  ['t10k', 100],
])('the %s sample has %i images of each class', async (name, perClass) => {
  const split = await readSplit(SAMPLE_FOLDER, name);
  const counts = Array(10).fill(0);
  for (const label of split.labels) counts[label]++;
  expect(counts).toEqual(Array(10).fill(perClass));
  expect(split.pixels.length).toBe(10 * perClass * 28 * 28);
});

test.each([
  ['train-images-idx3-ubyte', 'train-labels-idx1-ubyte'],
  ['train-images.idx3-ubyte', 'train-labels.idx1-ubyte'],
  ['train-images-idx3-ubyte.gz', 'train-labels.idx1-ubyte.gz'],
])('finds %s and %s', async (imagesName, labelsName) => {
  const folder = folderWith({ [imagesName]: images(2), [labelsName]: labels(9, 0) });
  expect([...(await readSplit(folder, 'train')).labels]).toEqual([9, 0]);
});

test('passes over a folder that has the name of a file', async () => {
  const folder = folderWith({ 'train-images.idx3-ubyte': images(1), 'train-labels.idx1-ubyte': labels(3) });
  mkdirSync(join(folder, 'train-images-idx3-ubyte'));
  expect([...(await readSplit(folder, 'train')).labels]).toEqual([3]);
});

test('names what is missing', async () => {
  const folder = folderWith({ 'train-images-idx3-ubyte': images(1) });
  await expect(readSplit(folder, 'train')).rejects.toThrow('must hold one of train-labels-idx1-ubyte.gz');
  await expect(readSplit(join(folder, 'absent'), 'train')).rejects.toThrow('absent: not a folder');
  await expect(readSplit(join(folder, 'train-images-idx3-ubyte'), 'train')).rejects.toThrow('not a folder');
});

test.each([
  ['swapped files', labels(1), images(1), 'images must have shape [n,28,28] with n > 0, got [1]'],
  ['images of another size', images(1, 32), labels(1), 'got [1,32,32]'],
  ['no images', images(0), labels(), 'got [0,28,28]'],
  ['labels of another split', images(2), labels(1), 'labels must have shape [2], one for each image, got [1]'],
  ['labels of another data set', images(1), labels(26), 'labels must be below 10, got 26'],
])('rejects %s', async (_, imagesArray, labelsArray, message) => {
  const folder = folderWith({ 'train-images-idx3-ubyte': imagesArray, 'train-labels-idx1-ubyte': labelsArray });
  await expect(readSplit(folder, 'train')).rejects.toThrow(message);
});

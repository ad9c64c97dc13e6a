// Cuts the sample in data/ from the full data set: the first images of each class, in their original order.
import { gzipSync } from 'node:zlib';
import * as tf from 'tensorloom';
import { formatIdx, type IdxArray } from './idx.ts';
import { CLASSES, readSplit, SAMPLE_FOLDER, SIDE, type SplitName } from './splits.ts';

function write(name: string, array: IdxArray): Promise<void> {
  return tf.io.gfile.write(tf.io.gfile.join(SAMPLE_FOLDER, name), gzipSync(formatIdx(array), { level: 9 }));
}

async function cut(folder: string, split: SplitName, perClass: number): Promise<void> {
  const { pixels, labels } = await readSplit(folder, split);
  const seen = new Array<number>(CLASSES).fill(0);
  const chosen = [...labels.keys()].filter((index) => seen[labels[index]]++ < perClass);
  const images = chosen.map((index) => pixels.subarray(index * SIDE * SIDE, (index + 1) * SIDE * SIDE));
  await write(`${split}-images-idx3-ubyte.gz`, { shape: [chosen.length, SIDE, SIDE], values: Buffer.concat(images) });
  await write(`${split}-labels-idx1-ubyte.gz`, {
    shape: [chosen.length],
    values: Uint8Array.from(chosen, (index) => labels[index]),
  });
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('usage: tsx cut-sample.ts FOLDER_OF_THE_FULL_DATA_SET');
await cut(folder, 'train', 500);
await cut(folder, 't10k', 100);

import * as tf from 'tensorloom';
import { type IdxArray, parseIdx } from './idx.ts';

const { gfile } = tf.io;

export const SIDE = 28;
export const CLASSES = 10;
export const SAMPLE_FOLDER = gfile.join(import.meta.dirname, 'data');

/** The two splits, by the prefix of their files. */
export type SplitName = 'train' | 't10k';

export interface RawSplit {
  /** `SIDE * SIDE` grey levels for each label. */
  pixels: Uint8Array;
  labels: Uint8Array;
}

/** Reads the images and labels of one split, and checks that they belong together. */
export async function readSplit(folder: string, split: SplitName): Promise<RawSplit> {
  const images = await readArray(folder, `${split}-images`, 'idx3-ubyte');
  const labels = await readArray(folder, `${split}-labels`, 'idx1-ubyte');
  const [count] = images.shape;
  if (!count || String(images.shape) !== String([count, SIDE, SIDE])) {
    throw wrongFile(images.path, `images must have shape [n,${SIDE},${SIDE}] with n > 0, got [${images.shape}]`);
  }
  if (String(labels.shape) !== String(count)) {
    throw wrongFile(labels.path, `labels must have shape [${count}], one for each image, got [${labels.shape}]`);
  }
  const unknown = labels.values.find((label) => label >= CLASSES);
  if (unknown !== undefined) throw wrongFile(labels.path, `labels must be below ${CLASSES}, got ${unknown}`);
  return { pixels: images.values, labels: labels.values };
}

async function readArray(folder: string, stem: string, kind: string): Promise<IdxArray & { path: string }> {
  if (!(await gfile.isDirectory(folder))) {
    throw new Error(`${folder}: not a folder. Name the folder that holds the four Fashion-MNIST files.`);
  }
  // Some archivers restore the name inside the gzip header, which has a dot before the kind.
  const names = [`${stem}-${kind}`, `${stem}.${kind}`].flatMap((name) => [`${name}.gz`, name]);
  for (const path of names.map((name) => gfile.join(folder, name))) {
    if (!(await gfile.exists(path)) || (await gfile.isDirectory(path))) continue;
    return { ...parseIdx(Buffer.from(await gfile.read(path)), path), path };
  }
  throw new Error(
    `${folder}: must hold one of ${names.join(', ')}. ` +
      'Get the files from https://github.com/zalandoresearch/fashion-mnist.',
  );
}

function wrongFile(path: string, problem: string): Error {
  return new Error(`${path}: ${problem}. Is this the right file?`);
}

import * as tf from 'tensorloom';
import { type RawSplit, readSplit, SAMPLE_FOLDER, SIDE } from './splits.ts';

export interface Split {
  /** float32 [n, 28, 28, 1], from 0 to 1. */
  images: tf.Tensor;
  /** int32 [n], from 0 to 9. */
  labels: tf.Tensor;
}

/** Loads Fashion-MNIST from a folder of IDX files, gzipped or unpacked. The default is the sample in `data/`. */
export async function loadFashionMnist(folder: string = SAMPLE_FOLDER): Promise<{ train: Split; test: Split }> {
  return { train: toTensors(await readSplit(folder, 'train')), test: toTensors(await readSplit(folder, 't10k')) };
}

function toTensors({ pixels, labels }: RawSplit): Split {
  const intensities = new Float32Array(pixels.length);
  for (let i = 0; i < pixels.length; i++) intensities[i] = pixels[i] / 255;
  return {
    images: tf.constant(intensities, { shape: [labels.length, SIDE, SIDE, 1] }),
    labels: tf.constant(new Int32Array(labels), { shape: [labels.length] }),
  };
}

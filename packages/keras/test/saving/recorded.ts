// The models that record.py saved with Keras 3.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as tf from 'tensorloom';
import answers from './from-keras/answers.json';

export const RECORDED = answers.flatMap(({ files, ...answer }) => files.map((file) => ({ file, ...answer })));

export function bytesOf(file) {
  const read = (name) => readFileSync(new URL(`from-keras/${name}`, import.meta.url));
  return file.endsWith('.h5') ? gunzipSync(read(`${file}.gz`)) : read(file);
}

export const tensorsOf = (described) => described.map(({ values, ...type }) => tf.constant(values, type));

export const oneOrAll = (list) => (list.length === 1 ? list[0] : list);

export function trainStep(model, { inputs, labels, sampleWeight }) {
  const [x, y, weights] = [inputs, labels, sampleWeight].map((each) => oneOrAll(tensorsOf(each)));
  return model.trainOnBatch(x, y, { sampleWeight: weights });
}

// A model around each layer that the recorded cases make, with inputs for it.
import { readFileSync, readdirSync } from 'node:fs';
import { replaceTensors, tensorsIn } from '@tensorloom/core';
import * as tf from 'tensorloom';
import { Generator } from '../generator.ts';

const FOLDER = new URL('../recorded/', import.meta.url);

const read = (name) => JSON.parse(readFileSync(new URL(name, FOLDER), 'utf8'));

function feedForward({ name, args, options, shapes }) {
  const inputs = shapes.map((shape) => ({ $floats: [shape] }));
  return { layer: { $layer: [name, args, options] }, inputs: inputs.length > 1 ? inputs : inputs[0], options: {} };
}

export const LAYER_CASES = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.json'))
  .flatMap((name) => (name === 'layers.json' ? read(name).map(feedForward) : read(name)))
  .filter(({ layer }) => layer !== undefined)
  .map((each) => ({ ...each, title: JSON.stringify([each.layer, each.options]).replaceAll(/"|\$layer/g, '') }));

export async function modelAround(recorded) {
  const generator = new Generator();
  const layer = generator.make(recorded.layer);
  if (recorded.adapt) await layer.adapt(generator.make(recorded.adapt));
  const call = generator.make([recorded.inputs, { ...recorded.options, training: undefined }]);
  const inputs = tensorsIn(call).map((x) => tf.keras.withMask(x, undefined));
  const starts = inputs.map(({ dtype, shape }) => tf.keras.input(shape.slice(1), { dtype, batchSize: shape[0] }));
  const ends = tensorsIn(layer.apply(...replaceTensors(call, starts)));
  if (layer.trainableWeights.length > 0) generator.setWeights(layer);
  return { model: new tf.keras.Model(...[starts, ends].map((list) => (list.length > 1 ? list : list[0]))), inputs };
}

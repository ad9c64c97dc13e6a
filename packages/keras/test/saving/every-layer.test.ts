import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { LAYER_CASES, modelAround } from './every-layer.ts';

test.each(LAYER_CASES)('$title comes back from a file', async (recorded) => {
  const { model, inputs } = await modelAround(recorded);
  await model.save('ram://layer.keras');
  const loaded = await tf.keras.loadModel('ram://layer.keras');
  const valuesOf = (each) => [each.apply(inputs)].flat().map((output) => output.array());
  expect(valuesOf(loaded)).toEqual(valuesOf(model));
  expect(loaded.layers.map((layer) => layer.getConfig())).toEqual(model.layers.map((layer) => layer.getConfig()));
});

import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../compare.ts';
import { RECORDED, bytesOf, tensorsOf, trainStep } from './recorded.ts';

const { loadModel } = tf.keras;

/** float16 has 11 bits, and a fused loop rounds less often than Keras does. */
const toleranceFor = (file) => (file.startsWith('half') ? 1e-2 : 1e-4);

async function savedAgain(file) {
  await (await loadModel(bytesOf(file))).save('ram://again.keras');
  return loadModel('ram://again.keras');
}

describe.each([
  ['as Keras saved it', (file) => loadModel(bytesOf(file), { compile: true })],
  ['saved again', savedAgain],
])('%s', (_, open) => {
  test.each(RECORDED)('$file predicts the same, and trains on with the same figures', async (recorded) => {
    const model = await open(recorded.file);
    const outputs = await model.run(tensorsOf(recorded.inputs));
    expect(outputs.map(({ shape }) => shape)).toEqual(recorded.outputs.map(({ shape }) => shape));
    outputs.forEach((x, index) => expectClose(x, recorded.outputs[index].values, toleranceFor(recorded.file)));
    for (const expected of recorded.logs) {
      const logs = await trainStep(model, recorded);
      expect(Object.keys(logs).sort()).toEqual(Object.keys(expected).sort());
      for (const name in expected) expectClose([logs[name]], [expected[name]], toleranceFor(recorded.file));
    }
  });
});

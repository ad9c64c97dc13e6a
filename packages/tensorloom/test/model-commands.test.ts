import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { runCli } from '../src/cli/program.ts';
import { folderOf, recorded, results } from './saved/files.ts';
import { tfjsModel } from './saved/graphs.ts';

async function cli(...args) {
  let text = '';
  const print = (more) => void (text += more);
  const code = await runCli(args, { out: print, error: print });
  return { code, text, json: args.includes('--json') ? JSON.parse(text) : undefined };
}

test('inspect describes each signature, and fails if one has an op that we lack', async () => {
  const folder = folderOf(await recorded('theirs/v2'));
  const { code, json } = await cli('inspect', folder, '--json');
  expect(code).toBe(1);
  expect(json.signatures.serving_default).toMatchObject({
    inputs: { words: { dtype: 'string', shape: [-1, 2] } },
    unsupported: [],
  });
  expect(json.signatures.unusual.unsupported).toEqual(['DecodeCompressed', 'DecodeJSONExample']);
  expect(await cli('inspect', folder, '--signature', 'serving_default')).toMatchObject({
    code: 0,
    text: expect.stringContaining('words string[?,2]'),
  });
  expect((await cli('inspect', `${folder}/variables/variables`)).text).toContain('float32[3,2]');
});

test('run prints or saves the outputs, and says what is wrong with an input', async () => {
  const [folder, { inputs, outputs }] = [folderOf(await recorded('theirs/v2')), results.theirs.v2];
  const input = JSON.stringify(inputs.words);
  expect((await cli('run', folder, '-i', `words=${input}`, '--json')).json.outputs.y.values).toEqual(outputs.y);
  await cli('run', folder, '-i', input, '--out', `${folder}/out.npz`);
  expect((await tf.loadTensors(`${folder}/out.npz`)).y.array()).toEqual(outputs.y);
  expect(await cli('run', folder, '--json')).toMatchObject({ code: 1, json: { error: { code: 'InvalidArgument' } } });
  expect((await cli('run')).code).toBe(2);
});

test('convert writes models and tensors, and replaces nothing unasked', async () => {
  const folder = folderOf(tfjsModel());
  expect((await cli('convert', `${folder}/model.json`, `${folder}/saved`)).code).toBe(0);
  expect((await tf.loadModel(`${folder}/saved`)).format).toBe('SavedModel');
  expect(await cli('convert', folder, `${folder}/saved`)).toMatchObject({
    code: 1,
    text: expect.stringContaining('--force'),
  });
  await new tf.keras.Sequential([tf.keras.input([2]), new tf.keras.layers.Dense(1)]).save(`${folder}/m.keras`);
  await cli('convert', `${folder}/m.keras`, `${folder}/w.safetensors`);
  await cli('convert', `${folder}/w.safetensors`, `${folder}/w.npz`);
  expect(
    Object.values((await cli('inspect', `${folder}/w.npz`, '--json')).json.tensors).map(({ shape }) => shape),
  ).toEqual([[2, 1], [1]]);
  expect((await cli('inspect', `${folder}/m.keras`, '--json')).json.signatures.model).toMatchObject({
    parameters: 3,
    ops: { Dense: 1 },
  });
});

test('bench makes up the inputs whose shapes it knows', async () => {
  const folder = folderOf(tfjsModel());
  expect(await cli('bench', folder)).toMatchObject({ code: 1, text: expect.stringContaining('--shape') });
  const { json } = await cli('bench', folder, '--shape', 'words=3', '--seconds', '0.01', '--json');
  expect(json).toMatchObject({
    inputs: { features: { shape: [1, 2] }, words: { shape: [3] } },
    medianMs: expect.any(Number),
  });
});

import { existsSync, symlinkSync } from 'node:fs';
import { zip } from '@tensorloom/formats';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { expectRefusal, folderOf, recorded } from './saved/files.ts';
import { metaGraph, node, textConstant, tfjsModel } from './saved/graphs.ts';

const SHARD = 'variables/variables.data-00000-of-00001';
const INDEX = 'variables/variables.index';

const load = (nodes, options, files) => tf.loadModel({ 'saved_model.pbtxt': metaGraph(nodes, options), ...files });
const asset = (filename) => ({ more: `asset_file_def { tensor_info { name: "file:0" } filename: "${filename}" }` });
const flipped = (bytes, at) => bytes.with(at, bytes.at(at) ^ 1);

test('unsupported ops are listed together, and only those that the signature needs', async () => {
  const files = await recorded('theirs/v2');
  expect((await tf.loadModel(files)).signatures).toEqual(['serving_default', 'unusual']);
  await expectRefusal(
    tf.loadModel(files, { signature: 'unusual' }),
    'Unimplemented',
    'DecodeCompressed, DecodeJSONExample',
  );
  await expectRefusal(load([node('out', 'PyFunc')]), 'Unimplemented', 'saved_model.pbtxt', 'PyFunc');
});

test.each([
  ['a cut graph', 'saved_model.pb', (bytes) => bytes.subarray(0, 2000), 'InvalidArgument'],
  ['an empty graph', 'saved_model.pb', () => '', 'DataLoss'],
  ['a cut index', INDEX, (bytes) => bytes.subarray(0, -1), 'DataLoss'],
  ['a changed index', INDEX, (bytes) => flipped(bytes, 12), 'DataLoss'],
  ['a missing index', INDEX, undefined, 'NotFound'],
  ['a cut shard', SHARD, (bytes) => bytes.subarray(0, 5), 'DataLoss'],
  ['a changed shard', SHARD, (bytes) => flipped(bytes, 1), 'DataLoss'],
  ['a missing shard', SHARD, undefined, 'NotFound'],
  ['a missing asset', 'assets/words.txt', undefined, 'NotFound'],
])('%s is refused by name', async (_, name, change, code) => {
  const { [name]: original, ...others } = await recorded('theirs/v2');
  const folder = folderOf(change === undefined ? others : { ...others, [name]: change(original) });
  await expectRefusal(tf.loadModel(folder), code, `${folder}/${name}`);
});

test("a checkpoint that does not match the graph's variables is refused", async () => {
  const folder = folderOf(await recorded('theirs/v2'));
  const tensors = await tf.loadTensors(folder);
  const key = 'weights/.ATTRIBUTES/VARIABLE_VALUE';
  const { [key]: weights, ...others } = tensors;
  const loadWith = (saved) =>
    tf.train.saveCheckpoint(`${folder}/variables/variables`, saved).then(() => tf.loadModel(folder));
  await expectRefusal(loadWith(others), 'NotFound', INDEX, key);
  await expectRefusal(loadWith({ ...others, [key]: weights.cast('float64') }), 'InvalidArgument', INDEX, key);
  await expectRefusal(loadWith({ ...others, [key]: tf.zeros([2]) }), 'InvalidArgument', INDEX, "'weights'", '[3,2]');
});

test('the shards and weights of a TensorFlow.js model must all be there', async () => {
  const { 'b.bin': shard, ...others } = tfjsModel();
  await expectRefusal(tf.loadModel(others), 'NotFound', 'b.bin');
  await expectRefusal(tf.loadModel({ ...others, 'b.bin': shard.subarray(0, 3) }), 'DataLoss', 'b.bin', "'alpha'");
  await expectRefusal(tf.loadModel({ ...others, 'model.json': '{"modelTop' }), 'DataLoss', 'model.json');
  const renamed = tfjsModel((json) => (json.weightsManifest[0].weights[0].name = 'other'));
  await expectRefusal(tf.loadModel(renamed), 'NotFound', 'model.json', "'kernel'");
  const huge = tfjsModel((json) => (json.weightsManifest[0].weights[0].shape = [2 ** 20, 2 ** 20]));
  await expectRefusal(tf.loadModel(huge), 'DataLoss', "'kernel'");
});

test('shards and assets stay inside the folder, by path and by link', async () => {
  const { 'a.bin': shard, ...others } = tfjsModel();
  const outside = folderOf({ 'a.bin': shard });
  for (const path of ['../a.bin', 'x/../../a.bin', '..\\a.bin', `${outside}/a.bin`, `file://${outside}/a.bin`]) {
    const files = tfjsModel((json) => (json.weightsManifest[0].paths[0] = path));
    await expectRefusal(tf.loadModel(folderOf(files)), 'PermissionDenied', 'model.json');
  }
  const linked = folderOf(others);
  symlinkSync(`${outside}/a.bin`, `${linked}/a.bin`);
  await expectRefusal(tf.loadModel(linked), 'PermissionDenied', 'a.bin');
  await expectRefusal(
    load([textConstant('file', ''), textConstant('out', '')], asset('../../a.bin')),
    'PermissionDenied',
  );
});

test('ops read only the assets, and write nothing', async () => {
  const folder = folderOf({ private: 'text' });
  const reading = (input) => node('out', 'ReadFile', [input]);
  const model = await load([textConstant('file', ''), reading('file')], asset('a'), { 'assets/a': 'mine' });
  expect((await model.run()).out.item()).toBe('mine');
  await expectRefusal(
    load([textConstant('name', `${folder}/private`), reading('name')]),
    'PermissionDenied',
    'private',
  );
  const fed = await load([node('path', 'Placeholder', [], { dtype: 'type: DT_STRING' }), reading('path')]);
  await expectRefusal(fed.run({ path: `${folder}/private` }), 'PermissionDenied', 'private');
  const writing = [textConstant('name', `${folder}/new`), node('write', 'WriteFile', ['name', 'name'])];
  await expectRefusal(load([...writing, node('out', 'Identity', ['name', '^write'])]), 'PermissionDenied', 'WriteFile');
  expect(existsSync(`${folder}/new`)).toBe(false);
});

test('sizes past the limit are refused before they are allocated', async () => {
  const filled = (size) => {
    const value = `tensor { dtype: DT_FLOAT tensor_shape { dim { size: ${size} } } float_val: 1 }`;
    return load([node('out', 'Const', [], { dtype: 'type: DT_FLOAT', value })]);
  };
  await expectRefusal(filled(2 ** 40), 'ResourceExhausted', 'saved_model.pbtxt', 'maxBytes');
  await expectRefusal(filled(-1), 'FailedPrecondition', "'out'");
  await expectRefusal(load([node('out', 'Const', [], { dtype: 'type: DT_FLOAT' })]), 'FailedPrecondition', "'out'");
  const packed = zip({ 'saved_model.pb': new Uint8Array(100_000) }, true);
  await expectRefusal(tf.loadModel(packed, { maxBytes: 10_000 }), 'ResourceExhausted');
});

test('a zip file is held to its checksums', async () => {
  const packed = zip(await recorded('theirs/v2'));
  await expectRefusal(tf.loadModel(flipped(packed, packed.length >> 1)), 'DataLoss', 'checksum');
  await expectRefusal(tf.loadModel(packed.subarray(0, -30)), 'DataLoss', 'cut short');
});

test('a function that calls itself is refused', async () => {
  const call = node('out', 'f').replace('node', 'node_def');
  const library = `library { function { signature { name: "f" output_arg { name: "y" type: DT_STRING } } ${call} ret { key: "y" value: "out:y:0" } } }`;
  await expectRefusal(load([node('out', 'f'), library]), 'Unimplemented', 'call itself');
});

test('a graph with any byte changed loads, or is refused with our own error', async () => {
  const files = await recorded('theirs/recurrent');
  const graph = files['saved_model.pb'];
  for (let at = 0; at < graph.length; at += Math.ceil(graph.length / 40)) {
    const loading = tf.loadModel({ ...files, 'saved_model.pb': flipped(graph, at) });
    expect(
      await loading.then(
        () => 'TensorloomError',
        ({ name }) => name,
      ),
    ).toBe('TensorloomError');
  }
});

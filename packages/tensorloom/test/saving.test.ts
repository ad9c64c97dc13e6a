import { readdirSync, readFileSync } from 'node:fs';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';
import { MODELS, saveAll, tensors, words } from './saved/exports.ts';
import { expectRefusal, expectValues, folderOf, recorded, results } from './saved/files.ts';

const VECTOR = { inputSignature: [{ dtype: 'float32', shape: [-1] }] };

test.each(Object.keys(MODELS))(
  'our SavedModel %s gives what TensorFlow got from it, at any batch size',
  async (name) => {
    const { thing, feeds } = MODELS[name]();
    await tf.savedModel.save(thing, `ram://${name}`);
    const model = await tf.loadModel(`ram://${name}`);
    for (const [index, feed] of feeds.entries()) {
      const expected = results.ours.models[name][index];
      expectValues(await model.run(feed), expected);
      const direct = thing.embed ? Object.values(thing.embed(feed)) : await thing.run(Object.values(feed));
      expectValues({ ...direct }, { ...Object.values(expected) });
    }
  },
);

test('our checkpoints and arrays are the files that TensorFlow and NumPy read', async () => {
  const folder = folderOf();
  await saveAll(folder);
  const [files, { named, npz }] = [await recorded('ours'), results.ours];
  expectValues({ ...tensors(), words: words() }, named);
  expectValues({ ...tensors(), words: words() }, npz);
  for (const source of ['named', 'arrays.npz']) expectValues(await tf.loadTensors(`${folder}/${source}`), named);
  const sizeOf = (name) => readFileSync(`${folder}/${name}`).length;
  for (const name of Object.keys(files).filter((each) => each.includes('ckpt')))
    expect(sizeOf(name)).toBe(files[name].length);
  const exact = await tf.loadTensors(await recorded('ours/named'));
  await tf.train.saveCheckpoint(
    `${folder}/again/ckpt`,
    Object.fromEntries([...Object.keys(tensors()), 'words'].map((key) => [key, exact[key]])),
  );
  for (const name of ['ckpt.index', 'ckpt.data-00000-of-00001']) {
    expect(new Uint8Array(readFileSync(`${folder}/again/${name}`))).toEqual(files[`named/${name}`]);
  }
});

test('signatures are named, share variables, and refuse a function with no types', async () => {
  const scale = new tf.Variable(3);
  const [times, plus] = [(x) => x.multiply(scale), (x) => [x.add(scale), x]].map((body) => tf.function(body, VECTOR));
  await tf.savedModel.save({ times, plus }, 'ram://two');
  expect(Object.keys(await tf.loadTensors('ram://two'))).toEqual(['Variable']);
  expectValues(await (await tf.loadModel('ram://two', { signature: 'plus' })).run({ input_0: [1] }), {
    output_0: [4],
    output_1: [1],
  });
  await expectRefusal(tf.savedModel.save(tf.function(tf.square), 'ram://none'), 'InvalidArgument', 'inputSignature');
});

test('a save replaces the old model whole, keeps other files, and changes nothing if it fails', async () => {
  const root = folderOf({ 'model/notes.txt': 'mine', 'model/saved_model.pbtxt': '', 'model/assets/old': '' });
  const scale = new tf.Variable(3);
  const saving = tf.savedModel.save(
    tf.function((x) => x.multiply(scale), VECTOR),
    `${root}/model`,
  );
  scale.assign(4);
  await saving;
  const ours = tf.defineOp('OnlyHere', {
    inputs: { x: tf.opDef.input.tensor('T') },
    infer: ({ x }) => x.type,
    host: ({ x }) => x,
  });
  await expectRefusal(
    tf.savedModel.save(
      tf.function((x) => ours({ x }), VECTOR),
      `${root}/model`,
    ),
    'Unimplemented',
    'OnlyHere',
  );
  expect([readdirSync(root), readdirSync(`${root}/model`)]).toEqual([
    ['model'],
    ['notes.txt', 'saved_model.pb', 'variables'],
  ]);
  expectValues(await (await tf.loadModel(`${root}/model`)).run({ input_0: [2] }), { output_0: [6] });
});

test("TensorFlow's checkpoints are read in slices and by objects", async () => {
  const reader = await tf.train.loadCheckpoint(await recorded('theirs/v1'));
  expect(reader.typeOf('rows')).toEqual({ dtype: 'float32', shape: [140, 2] });
  expectValues({ rows: await reader.read('rows') }, { rows: results.rows });
  const layer = { kernel: new tf.Variable([[0, 0]]), 'a.b/c': new tf.Variable(['', '']) };
  await new tf.train.Checkpoint({ layers: [layer] }).restore(folderOf(await recorded('theirs/objects')));
  expectValues(layer, { kernel: [[1, 2]], 'a.b/c': ['x', 'yz'] });
});

test('a restore assigns every variable or none', async () => {
  const [a, b, c] = [1, [2], 3].map((value) => new tf.Variable(value));
  await new tf.train.Checkpoint({ a, b }).save('ram://run/ckpt');
  a.assign(5);
  await expectRefusal(new tf.train.Checkpoint({ a, c }).restore('ram://run'), 'NotFound', 'ckpt.index', "'c'");
  await expectRefusal(new tf.train.Checkpoint({ a, b: c }).restore('ram://run/ckpt'), 'InvalidArgument', 'float32[1]');
  expect(a.item()).toBe(5);
  expect(await new tf.train.Checkpoint({ a, c }).restore('ram://run/ckpt.index', { partial: true })).toEqual(['c']);
  expect(a.item()).toBe(1);
});

test("NumPy's arrays are read in any order and byte order, and pickles are refused", async () => {
  const files = await recorded('theirs');
  const matrix = [
    [0, 1, 2],
    [3, 4, 5],
  ];
  expectValues(await tf.loadTensors(files['arrays.npz']), { fortran: matrix, big: matrix, text: ['é', 'abc'] });
  await expectRefusal(tf.loadTensor(files['pickled.npy']), 'Unimplemented', 'pickled');
});

test.each(['npy', 'safetensors'])('a .%s file round-trips, and is refused when cut short', async (extension) => {
  const [path, x] = [
    `ram://x.${extension}`,
    tf.constant([[1, -2]], { dtype: extension === 'npy' ? 'int64' : 'bfloat16' }),
  ];
  await tf.saveTensors(path, { x });
  await expectRefusal(tf.saveTensors(path, { x, words: words() }), 'InvalidArgument');
  const loaded = await tf.loadTensor(path);
  expect([loaded.type, loaded.bytes()]).toEqual([x.type, x.bytes()]);
  await tf.io.gfile.write(path, (await tf.io.gfile.read(path)).slice(0, -1));
  await expectRefusal(tf.loadTensor(path), 'DataLoss', path);
});

test('a safetensors file has the layout that its specification gives', async () => {
  await tf.saveTensors(
    'ram://s.safetensors',
    { b: tf.constant([7], { dtype: 'uint8' }), a: tf.constant(1) },
    { metadata: { k: 'v' } },
  );
  const bytes = Buffer.from(await tf.io.gfile.read('ram://s.safetensors'));
  const end = 8 + Number(bytes.readBigUInt64LE());
  expect(JSON.parse(bytes.toString('utf8', 8, end))).toEqual({
    __metadata__: { k: 'v' },
    a: { dtype: 'F32', shape: [], data_offsets: [0, 4] },
    b: { dtype: 'U8', shape: [1], data_offsets: [4, 5] },
  });
  expect([end % 8, ...bytes.subarray(end)]).toEqual([0, 0, 0, 128, 63, 7]);
});

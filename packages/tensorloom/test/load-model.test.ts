import { once } from 'node:events';
import { createServer } from 'node:http';
import { zip } from '@tensorloom/formats';
import * as tf from 'tensorloom';
import { expect, onTestFinished, test } from 'vitest';
import { expectRefusal, expectValues, folderOf, recorded, results } from './saved/files.ts';
import { metaGraph, node, textConstant, tfjsModel } from './saved/graphs.ts';

const TFJS_INPUTS = { features: [[1, 2]], words: ['hi', 'no'] };
const TFJS_OUTPUTS = { y: [[6, -0.25]], ids: [9, -1] };

test.each(Object.entries(results.theirs))(
  'the SavedModel %s gives what TensorFlow does',
  async (name, { inputs, outputs }) => {
    const model = await tf.loadModel(folderOf(await recorded(`theirs/${name}`)));
    expectValues(await model.run(inputs), outputs);
    expectValues(model.apply(inputs), outputs);
  },
);

test("a Keras export's loop compiles into its plan", async () => {
  const model = await tf.loadModel(await recorded('theirs/recurrent'));
  const listing = tf.function((ids) => model.apply(ids)).explain(tf.ones([2, 3], { dtype: 'int32' }));
  expect(listing).toMatch(/while/);
});

test('a model loads from its file, a zip, bytes by name and a URL', async () => {
  const [files, { inputs, outputs }] = [await recorded('theirs/v2'), results.theirs.v2];
  const server = createServer(({ url }, response) => {
    const bytes = files[url.replace(/^\/v2\/|\?key=1$/g, '')];
    response.writeHead(bytes && url.endsWith('?key=1') ? 200 : 404).end(bytes);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  const nested = Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`model/${name}`, bytes]));
  const url = `http://127.0.0.1:${server.address().port}/v2`;
  for (const source of [`${folderOf(files)}/saved_model.pb`, zip(nested, true), files, `${url}?key=1`]) {
    expectValues(await (await tf.loadModel(source)).run(inputs), outputs);
  }
  await expectRefusal(tf.loadModel(`${url}/?key=1`, { maxBytes: 100 }), 'ResourceExhausted', 'v2/saved_model.pb');
});

test('a SavedModel is fine-tuned through its trainable variables, which no other load shares', async () => {
  const files = await recorded('theirs/v2');
  const [model, other] = [await tf.loadModel(files), await tf.loadModel(files)];
  expect(model.variables.map(({ name, trainable }) => [name, trainable]).sort()).toEqual([
    ['scale', false],
    ['weights', true],
  ]);
  const words = tf.constant([['cat', 'cat']]);
  const step = tf.function(() => {
    const tape = new tf.GradientTape();
    const loss = tape.record(() => model.apply({ words }).y.reduceSum());
    model.trainableVariables[0].assignSub(tf.convertToTensor(tape.gradient(loss, model.trainableVariables)[0]));
  });
  step();
  expect((await model.run({ words })).y.array()[0][0]).toEqual([-6, -4]);
  expect((await other.run({ words })).y.array()[0][0]).toEqual([2, 4]);
});

test('tags must equal those of a graph, and a signature must exist', async () => {
  const graphs = [['serve'], ['serve', 'gpu']].map((tags) => metaGraph([textConstant('out', tags.join())], { tags }));
  const files = { 'saved_model.pbtxt': graphs.join('\n') };
  const out = async (options) => (await (await tf.loadModel(files, options)).run()).out.item();
  expect([await out(), await out({ tags: ['gpu', 'serve'] })]).toEqual(['serve', 'serve,gpu']);
  await expectRefusal(out({ tags: ['gpu'] }), 'NotFound', '[serve] or [gpu, serve]');
  await expectRefusal(out({ signature: 'other' }), 'NotFound', 'serving_default');
  await expectRefusal(tf.loadModel(folderOf()), 'NotFound', 'saved_model.pb');
});

test('the main op runs once, and its collection must hold one op', async () => {
  const variable = node('out', 'VariableV2', [], { dtype: 'type: DT_STRING', shape: 'shape {}' });
  const nodes = [variable, textConstant('word', 'set'), node('assign', 'Assign', ['out', 'word'])];
  const load = (...ops) => {
    const more = `collection_def { key: "legacy_init_op" value { node_list { ${ops.map((op) => `value: "${op}"`).join(' ')} } } }`;
    return tf.loadModel({ 'saved_model.pbtxt': metaGraph(nodes, { more }) });
  };
  expect((await (await load('assign')).run()).out.item()).toBe('set');
  await expectRefusal(load('assign', 'word'), 'FailedPrecondition', 'legacy_init_op');
});

test('a TensorFlow.js graph runs with shards, quantized weights, fused ops and an initializer', async () => {
  const model = await tf.loadModel(`${folderOf(tfjsModel())}/model.json`);
  expectValues(await model.run(TFJS_INPUTS), TFJS_OUTPUTS);
  expect(model.outputs.ids.dtype).toBe('int32');
  await expectRefusal(model.run({ features: [[1, 2]] }), 'InvalidArgument', "input 'words'");
  await expectRefusal(model.run({ ...TFJS_INPUTS, features: [1] }), 'InvalidArgument', 'float32[?,2]');
  await expectRefusal(model.run({ ...TFJS_INPUTS, extra: 1 }), 'InvalidArgument', '[features, words]');
});

test('constant weights become variables on request, and are saved as they were trained', async () => {
  const model = await tf.loadModel(tfjsModel(), { trainable: true });
  const tape = new tf.GradientTape();
  const loss = tape.record(() => model.apply(TFJS_INPUTS).y.reduceSum());
  const [, bias] = tape.gradient(loss, model.variables);
  model.variables[1].assignSub(bias);
  await tf.savedModel.save(model, 'ram://tuned');
  expectValues(await (await tf.loadModel('ram://tuned')).run(TFJS_INPUTS), { ...TFJS_OUTPUTS, y: [[5, -0.3125]] });
});

test.each(['binary', 'text'])('a frozen graph in %s finds its ends, and may be fed anywhere', async (format) => {
  const graph = new tf.Graph();
  const x = graph.placeholder('float32', [-1], { name: 'x' });
  const [squared] = graph.addOperation('Square', { x }, { name: 'squared' }).outputs;
  graph.addOperation('Neg', { x: squared }, { name: 'y' });
  const bytes = Buffer.from(tf.exportGraphDef(graph, { format }));
  const model = await tf.loadModel(bytes);
  expectValues(await model.run({ x: [3] }), { 'y:0': [-9] });
  expectValues(await model.run({ 'squared:0': [3] }), { 'y:0': [-3] });
  expectValues(await (await tf.loadModel(bytes, { outputNames: ['squared'] })).run(tf.constant([2])), { squared: [4] });
  model.dispose();
  await expectRefusal(model.run({ x: [3] }), 'FailedPrecondition', 'dispose');
});

test('a Keras file gives a Keras model, and refuses the options of a graph', async () => {
  const saved = new tf.keras.Sequential([tf.keras.input([2]), new tf.keras.layers.Dense(1)]);
  await saved.save('ram://small.keras');
  const x = tf.ones([1, 2]);
  for (const source of ['ram://small.keras', await tf.io.gfile.read('ram://small.keras')]) {
    const model = await tf.loadModel(source, { signature: undefined });
    expect((await model.run([x]))[0].array()).toEqual(saved.apply(x).array());
  }
  await expectRefusal(tf.loadModel('ram://small.keras', { signature: 'a' }), 'InvalidArgument', "'signature'");
});

import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';
import { MODELS, formatOf, wave } from './models.ts';

const read = (path) => readFileSync(new URL(`recorded/${path}`, import.meta.url));
const importFile = (folder, file) =>
  tf.importGraphDef(gunzipSync(read(`${folder}/${file}`)), { format: formatOf(file) });

function expectClose(tensor, { shape, values }) {
  expect(tensor.shape).toEqual(shape);
  const scale = Math.max(...values.map(Math.abs));
  const errors = [...tensor.data()].map((value, index) => Math.abs(value - values[index]));
  expect(Math.max(...errors)).toBeLessThanOrEqual(1e-4 * scale);
}

function expectRuns(compute, runs) {
  for (const { input, outputs } of runs) {
    const results = compute(wave(input), outputs.length);
    outputs.forEach((output, index) => expectClose(results[index], output));
  }
}

function expectGraphRuns(graph, runs) {
  using session = new tf.Session(graph);
  expectRuns((x, count) => {
    if (graph.findNode('init')) session.run([], { targets: ['init'] });
    const fetches = Array.from({ length: count }, (_, index) => `output_${index}`);
    return session.run(fetches, { feeds: { input_0: x } });
  }, runs);
}

describe('a graph from TensorFlow', () => {
  const results = JSON.parse(read('from-tensorflow/results.json'));

  test.each(Object.keys(results))('%s gives its results', (file) => {
    const graph = importFile('from-tensorflow', file);
    expect(graph.nodes.filter(({ type }) => /Switch|Merge|Enter/.test(type))).toEqual([]);
    expectGraphRuns(graph, results[file]);
  });

  test.each(Object.keys(results))('%s gives them after an export', (file) => {
    expectGraphRuns(tf.importGraphDef(tf.exportGraphDef(importFile('from-tensorflow', file))), results[file]);
  });

  // In these, output 1 is TensorFlow's gradient of the sum of the squares of output 0.
  test.each([
    'functions_loops_gradient.pb.gz',
    'conds_and_case.pbtxt.gz',
    'tensor_lists.pb.gz',
    'v1_nested.pb.gz',
    'v1_conds.pbtxt.gz',
  ])('%s has our gradient too', (file) => {
    const graph = importFile('from-tensorflow', file);
    const loss = graph.build(() => graph.tensor('output_0').square().reduceSum());
    const gradient = tf.gradients(loss, graph.tensor('input_0'));
    for (const { input, outputs } of results[file]) {
      expectClose(new tf.Session(graph).run(gradient, { feeds: { input_0: wave(input) } }), outputs[1]);
    }
  });
});

describe.each(MODELS)('$file, which TensorFlow ran,', ({ file, make, exportNow }) => {
  const runs = JSON.parse(read('to-tensorflow/results.json'))[file];

  test('gave what its function gives', () => expectRuns((x) => make()(x), runs));
  test('gives the same here', () => expectGraphRuns(importFile('to-tensorflow', file), runs));
  test('gives the same when exported now', () => expectGraphRuns(tf.importGraphDef(exportNow()), runs));
});

import { expect, test } from 'vitest';
import { formatTable, summarize } from '../src/summary.ts';

const timed = (peer, workload, ...times) => times.map((medianMs) => ({ peer, workload, status: 'timed', medianMs }));
const failed = (peer, workload) => ({ peer, workload, status: 'failed', reason: 'crashed' });

function tableCells(runs) {
  const lines = formatTable(summarize(runs)).split('\n');
  return lines.filter((line) => line.startsWith('│')).map((line) => line.split(/\s*│\s*/).slice(1, -1));
}

test('compares medians over rounds with the fastest peer of each workload', () => {
  const runs = [
    ...timed('tensorloom', 'mlp', 0.5, 9, 0.4),
    ...timed('tf', 'mlp', 0.1, 2, 3),
    ...timed('jax', 'mlp', 1, 1.2, 0.9),
    ...timed('tensorloom', 'cnn', 20),
    ...timed('tf', 'cnn', 15),
    ...timed('jax', 'cnn', 80),
  ];
  expect(tableCells(runs)).toEqual([
    ['ms a step', 'tensorloom', 'tf', 'jax', 'the best peer over us'],
    ['mlp', '0.500', '2.000', '1.000', '2.00x (jax)'],
    ['cnn', '20.0', '15.0', '80.0', '0.75x (tf)'],
  ]);
});

test('tells a failed peer from one that failed once and one that cannot run the workload', () => {
  const runs = [
    ...timed('tensorloom', 'mlp', 1),
    failed('tf', 'mlp'),
    ...timed('jax', 'mlp', 3),
    failed('jax', 'mlp'),
    { peer: 'onnxruntime', workload: 'mlp', status: 'skipped' },
  ];
  expect(tableCells(runs)[1]).toEqual(['mlp', '1.000', 'FAILED', '3.000 (1 FAILED)', '-', '3.00x (jax)']);
});

test('gives no ratio when either side has no time', () => {
  expect(tableCells([failed('tensorloom', 'mlp'), ...timed('tf', 'mlp', 2)])[1]).toEqual([
    'mlp',
    'FAILED',
    '2.000',
    '-',
  ]);
  expect(tableCells(timed('tensorloom', 'mlp', 2))[1]).toEqual(['mlp', '2.000', '-']);
});

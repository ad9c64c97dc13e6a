import { expect, test } from 'vitest';
import { parseOptions } from '../src/options.ts';

test('times every workload by default', () => {
  expect(parseOptions([])).toMatchObject({
    workloads: ['mlp', 'cnn', 'resnet20', 'lstm', 'gpt', 'encoder', 'mobilenet', 'resnet50'],
    python: 'python3',
    rounds: 3,
  });
});

test('takes a choice of workloads and peers', () => {
  const options = parseOptions(['cnn', '--peers', 'tf,jax', '--rounds', '5', '--json', 'out.json']);
  expect(options).toMatchObject({ workloads: ['cnn'], peers: ['tf', 'jax'], rounds: 5, json: 'out.json' });
  expect(parseOptions(['--peers', 'none']).peers).toEqual([]);
});

test.each([
  [['vgg'], "densenet, got 'vgg'."],
  [['--peers', 'tf,mxnet'], "got 'mxnet'"],
  [['--rounds', '0'], "--rounds must be a positive integer, got '0'."],
])('rejects %j', (args, message) => {
  expect(() => parseOptions(args)).toThrow(message);
});

// Times the runtime's own overheads beside a peer's: one small op, one session call, and loops of small steps.
//
// usage: pnpm bench:runtime [--python PATH]
import { parseArgs } from 'node:util';
import Table from 'cli-table3';
import * as tf from 'tensorloom';
import { describeHardware } from './hardware.ts';
import { withPeer } from './ops/peer.ts';
import { medianMicroseconds } from './ops/timing.ts';

interface RuntimeCase {
  readonly name: string;
  readonly peer: string;
  /** Gives the call to time. */
  ours(): () => unknown;
  /** Python that defines `call`. */
  readonly setup: string;
}

const SECONDS = 1;
const zero = (): tf.Tensor => tf.constant(0, { dtype: 'int32' });

function traced(name: string, shape: number[], ours: (x: tf.Tensor) => tf.Tensor, theirs: string): RuntimeCase {
  return {
    name,
    peer: 'TensorFlow',
    ours() {
      const [fn, x] = [tf.function(ours), tf.fill(shape, 0.5)];
      return () => fn(x).data();
    },
    setup: `x = tf.fill([${shape.join()}], 0.5)\nfn = tf.function(lambda x: ${theirs}, autograph=False)\ncall = lambda: fn(x).numpy()`,
  };
}

const decay = (x: tf.Tensor, steps: number): tf.Tensor =>
  tf.whileLoop(
    (i) => i.less(steps),
    (i, y) => [i.add(1), y.multiply(0.5).add(x)],
    [zero(), x],
  )[1];
const peerDecay = (steps: number): string =>
  `tf.while_loop(lambda i, y: i < ${steps}, lambda i, y: (i + 1, y * 0.5 + x), (0, x))[1]`;

const CASES: readonly RuntimeCase[] = [
  {
    name: 'eager add of 4 floats, never disposed of',
    peer: 'PyTorch',
    ours() {
      const [a, b] = [tf.ones([4]), tf.ones([4])];
      return () => tf.add(a, b);
    },
    setup: 'import torch\na, b = torch.ones(4), torch.ones(4)\ncall = lambda: torch.add(a, b)',
  },
  {
    name: 'session call on a small graph',
    peer: 'TensorFlow',
    ours() {
      const graph = new tf.Graph();
      const x = graph.placeholder('float32', [-1, 4]);
      const y = graph.build(() =>
        x
          .matmul(tf.ones([4, 4]))
          .add(1)
          .relu(),
      );
      const [session, value] = [new tf.Session(graph), tf.ones([2, 4])];
      return () => session.run(y, { feeds: [[x, value]] }).data();
    },
    setup: [
      'with tf.Graph().as_default() as graph:',
      '    x = tf.compat.v1.placeholder(tf.float32, [None, 4])',
      '    y = tf.nn.relu(x @ tf.ones([4, 4]) + 1)',
      "session, value = tf.compat.v1.Session(graph=graph), np.ones([2, 4], 'float32')",
      'call = lambda: session.run(y, {x: value})',
    ].join('\n'),
  },
  traced('traced call of one small op', [4], (x) => x.add(1), 'x + 1'),
  traced('traced loop of 10,000 small steps', [4], (x) => decay(x, 10_000), peerDecay(10_000)),
  traced(
    'gradient of a linear loop of 1,000 steps',
    [4],
    tf.grad((x: tf.Tensor) => decay(x, 1000)),
    `tf.gradients(${peerDecay(1000)}, x)[0]`,
  ),
  traced(
    'scan over 1,000 rows',
    [1000, 16],
    (x) => tf.scan((a, b) => a.add(b).tanh(), x),
    'tf.scan(lambda a, b: tf.tanh(a + b), x)',
  ),
  traced(
    'gradient of that scan',
    [1000, 16],
    tf.grad((x: tf.Tensor) => tf.scan((a, b) => a.add(b).tanh(), x)),
    'tf.gradients(tf.scan(lambda a, b: tf.tanh(a + b), x), x)[0]',
  ),
  traced(
    'mapFn over 1,000 rows',
    [1000, 16],
    (x) => tf.mapFn((row) => row.softmax(), x),
    'tf.map_fn(tf.nn.softmax, x)',
  ),
];

/** Seconds to build a chain of this many nodes, add its gradient, and run both once. */
function chainSeconds(nodes: number): number {
  const start = performance.now();
  const graph = new tf.Graph();
  const x = graph.placeholder('float32', [2]);
  const y = graph.build(() => Array.from({ length: nodes / 2 }).reduce<tf.Tensor>((v) => v.add(x).sin(), x));
  new tf.Session(graph).run([y, tf.gradients(y, x) as tf.Tensor], { feeds: [[x, [3, 4]]] });
  return (performance.now() - start) / 1000;
}

const { values } = parseArgs({ options: { python: { type: 'string', default: 'python3' } } });
const table = new Table({
  head: ['Case', 'Tensorloom, µs', 'Peer', 'Peer, µs', 'Ratio'],
  style: { head: [], border: [], compact: true },
});
await withPeer(values.python, async (ask) => {
  for (const { name, peer, ours, setup } of CASES) {
    const theirs = await ask<number>({ setup, seconds: SECONDS });
    const microseconds = medianMicroseconds(ours(), SECONDS);
    table.push([name, microseconds.toFixed(2), peer, theirs.toFixed(2), `${(theirs / microseconds).toFixed(2)}x`]);
  }
});
console.log(table.toString());
for (const nodes of [25_000, 50_000, 100_000])
  console.log(`A chain of ${nodes} nodes: ${chainSeconds(nodes).toFixed(1)} s.`);
console.log(`Hardware: ${describeHardware()}.`);

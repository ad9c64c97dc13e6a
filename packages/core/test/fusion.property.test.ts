// Random programs, run op by op and as one compiled plan, must agree.
import fc from 'fast-check';
import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const SHAPES = [
  [],
  [1],
  [6],
  [2, 3],
  [3, 2],
  [4, 1, 6],
  [2, 3, 4],
  [5, 0, 2],
  [17, 33],
  [3, 5000],
  [2, 40, 24],
  [700, 96],
];

const axesOf = (x) => [...x.shape.keys()];
const someAxes = (x, n) => axesOf(x).filter((axis) => (n >> axis) & 1);

/** `y` in a shape that broadcasts with `x`: as it is, reshaped, or reduced until it does. */
function fit(y, x) {
  const broadcasts =
    y.rank <= x.rank && y.shape.every((dim, axis) => [1, x.shape[axis + x.rank - y.rank]].includes(dim));
  return broadcasts ? y : y.size === x.size ? y.reshape(x.shape) : y.reduceSum().divide(y.size + 1);
}

function split(size, n) {
  const divisors = [1, 2, 3, 4, 5, 6, 8, 12, 17].filter((divisor) => size > 0 && size % divisor === 0);
  const divisor = divisors[n % divisors.length] ?? 1;
  return n % 2 ? [divisor, size / divisor] : [size / divisor, divisor];
}

function strided(x, n) {
  const steps = axesOf(x).map((axis) => [1, 2, -1, -3][(n >> (2 * axis)) & 3]);
  const all = 2 ** x.rank - 1;
  const begin = x.shape.map((dim) => Math.min(n % 2, dim));
  return tf.rawOps.StridedSlice({
    input: x,
    begin,
    end: begin,
    strides: steps,
    begin_mask: n % 3 ? all : 0,
    end_mask: all,
  });
}

/** Each makes a value from two earlier ones and a number, and may use the variables. Values stay moderate. */
const MOVES = [
  (x, y) => x.add(fit(y, x)).multiply(0.5),
  (x, y) => x.multiply(fit(y, x).tanh()),
  (x, y) => tf.where(x.greater(0.123), x, fit(y, x)),
  (x) => x.sin(),
  (x) => x.negative(),
  (x, _, n) => x.reshape(split(x.size, n)),
  (x, _, n) => x.transpose({ perm: [...someAxes(x, n), ...someAxes(x, ~n)] }),
  (x, _, n) => strided(x, n),
  (x, _, n) =>
    x.size > 9000 ? x : x.expandDims(n % (x.rank + 1)).broadcastTo(x.shape.toSpliced(n % (x.rank + 1), 0, 3)),
  (x, _, n) => x.reduceSum({ axis: someAxes(x, n), keepdims: n > 127 }).divide(x.size + 1),
  (x, _, n) => (x.size === 0 ? x : x.subtract(x.reduceMax({ axis: someAxes(x, n), keepdims: true })).exp()),
  (x) => (x.rank === 0 || x.size === 0 ? x : x.softmax()),
  (x, _, n) => (x.size === 0 ? x : tf.nn.normalize(x, someAxes(x, n), 0.5).normalized),
  (x) =>
    x.rank < 2 || x.shape.at(-1) > 100 || x.size > 9000 ? x : x.matmul(x, { transposeA: true }).divide(x.size + 1),
  (x, _, n) => (x.rank === 0 || x.size > 9000 ? x : tf.concat([x, x.cos()], n % x.rank)),
  (x) => x.add(tf.range(x.size).reshape(x.shape).cast(x.dtype).cos()).multiply(0.5),
  (_, __, n, variables) => variables[n % variables.length].value(),
  (x, _, n, variables) => {
    const variable = variables[n % variables.length];
    const value = fit(x, variable).broadcastTo(variable.shape);
    return (n > 127 ? variable.assign(value) : variable.assignSub(value.multiply(0.25))).value();
  },
];

const move = fc.tuple(fc.nat(MOVES.length - 1), fc.nat(3), fc.nat(30), fc.nat(255));
const program = fc.record({
  shapes: fc.array(fc.constantFrom(...SHAPES), { minLength: 1, maxLength: 2 }),
  moves: fc.array(move, { minLength: 4, maxLength: 24, size: 'max' }),
  kept: fc.array(fc.nat(30), { maxLength: 3 }),
  differentiate: fc.boolean(),
});

function run({ shapes, moves, kept, differentiate }, wrap) {
  tf.random.setSeed(1);
  const random = (shape) => tf.random.normal(shape, { dtype: 'float64' });
  const variables = [shapes[0], ...shapes].map((shape) => new tf.Variable(random(shape)));
  const body = wrap((inputs) => {
    const values = [...inputs];
    const back = (distance) => values.at(-1 - (distance % values.length));
    const tape = new tf.GradientTape();
    tape.watch(inputs);
    const loss = tape.record(() => {
      for (const [kind, first, second, n] of moves) values.push(MOVES[kind](back(first), back(second), n, variables));
      return back(0).sin();
    });
    const gradients = differentiate
      ? tape.gradient(loss, [...inputs, ...variables], { unconnectedGradients: 'zero' })
      : [];
    return [loss, ...kept.map(back), ...gradients];
  });
  const inputs = shapes.map(random);
  return [...body(inputs), ...body(inputs), ...inputs, ...variables];
}

test('fused plans give what the same ops give one at a time', () => {
  const agree = (given) => {
    const [unfused, fused] = [(fn) => fn, tf.function].map((wrap) => run(given, wrap));
    expect(fused.map(({ shape }) => shape)).toEqual(unfused.map(({ shape }) => shape));
    unfused.forEach((tensor, index) => {
      const [want, got] = [tensor.data(), fused[index].data()];
      const wrong = want.findIndex((value, i) => !(Math.abs(value - got[i]) <= 1e-9 * (1 + Math.abs(value))));
      expect(wrong, `result ${index}: ${got[wrong]} against ${want[wrong]}`).toBe(-1);
    });
  };
  fc.assert(fc.property(program, agree), {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 500),
  });
}, 600_000);

import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

const { attr, input } = tf.opDef;
const code = (expected, message = /./) =>
  expect.objectContaining({ code: expected, message: expect.stringMatching(message) });
const invalid = (message) => code('InvalidArgument', message);
const vector = { dtype: 'float32', shape: [2] };
const twice = tf.GraphFunction.trace([vector], ([x]) => [x.add(x)], { name: 'twice' });

// kind: the declaration, a value and its total size, a list and its total size
const KINDS = {
  string: [attr.bytes(), Uint8Array.of(98, 0, 255), 3, [Uint8Array.of(1), Uint8Array.of(2, 3)], 3],
  int: [attr.bigint(), 2n ** 62n + 1n, -1, [-1n, 2n], -1],
  float: [attr.float(), Math.fround(2.718), -1, [1.5, -0], -1],
  bool: [attr.bool(), true, -1, [false, true], -1],
  type: [attr.type(), 'complex128', -1, ['float32', 'string'], -1],
  shape: [
    attr.shape(),
    null,
    -1,
    [
      [1, -1],
      [2, 4, 6],
    ],
    5,
  ],
  tensor: [attr.tensor(), tf.constant([5, 7]), -1, [tf.constant('a'), tf.constant(1n)], -1],
  func: [attr.func(), twice, -1, [twice, twice], -1],
};

test.each(Object.entries(KINDS))(
  'a %s attr and its list come back as they were given',
  (kind, [def, value, size, list, listSize]) => {
    const attrs = { one: def, many: attr.list(def) };
    tf.defineOp(`Holds_${kind}`, { inputs: {}, attrs, outputs: [], infer: () => [], expand: () => [] });
    const node = new tf.Graph().addOperation(`Holds_${kind}`, { one: value, many: list });
    const plain = (item) => (item instanceof tf.Tensor ? item.array() : item);
    expect([node.attr('one', kind), ...node.attr('many')].map(plain)).toEqual([value, ...list].map(plain));
    expect(node.attrMetadata('one')).toEqual({ kind, list: false, length: -1, totalSize: size });
    expect(node.attrMetadata('many')).toEqual({ kind, list: true, length: 2, totalSize: listSize });
    expect(() => node.attr('one', kind === 'int' ? 'bool' : 'int')).toThrow(invalid(/must be read as/));
  },
);

test('a node has its implied attrs, its defaults and its annotations', () => {
  const graph = new tf.Graph();
  const x = graph.placeholder('int32', [2, 2], { name: 'x' });
  const sum = graph.addOperation(
    'AddN',
    { inputs: [x, x, x], T: 'int32', _note: 'hello' },
    { device: '/device:CPU:0' },
  );
  expect([sum.allAttrs, sum.inputs.map(({ name }) => name), sum.device]).toEqual([
    { T: 'int32', N: 3, _note: 'hello' },
    ['x:0', 'x:0', 'x:0'],
    '/device:CPU:0',
  ]);
  expect(['T', 'N', '_note'].map((name) => sum.attrMetadata(name).kind)).toEqual(['type', 'int', 'string']);
  expect(graph.addOperation('MatMul', { a: x, b: x }).attr('transpose_a')).toBe(false);
});

test('a bad node is refused and not kept', () => {
  const graph = new tf.Graph();
  const x = graph.placeholder('float32', [2, 3], { name: 'x' });
  const add = (type, args, options) => () => graph.addOperation(type, args, options);
  expect(add('NoSuchOp')).toThrow(code('NotFound'));
  expect(add('MatMul', { a: x, b: x })).toThrow(invalid(/inner dimensions/));
  expect(add('Neg', { x }, { name: 'x' })).toThrow(invalid(/must be new/));
  expect(add('Neg', { x }, { name: 'a b' })).toThrow(invalid(/must match/));
  expect(add('Neg', { x, T: 'int32' })).toThrow(invalid(/attr 'T' must be "float32"/));
  expect(add('Placeholder', {})).toThrow(invalid(/'dtype' is required/));
  expect(add('Placeholder', { dtype: 'float' })).toThrow(invalid(/must be one of/));
  expect(add('Placeholder', { dtype: 'bool', shape: Array(255).fill(1) })).toThrow(invalid(/at most 254/));
  expect(add('Unpack', { value: x, num: -1 })).toThrow(invalid(/from 0 to/));
  expect(add('Neg', { x: new tf.Graph().placeholder('float32') })).toThrow(code('FailedPrecondition'));
  expect(() => graph.node('x').attr('nope')).toThrow(invalid(/must be one of/));
  expect(graph.nodes).toHaveLength(1);
});

test('scopes name nodes and order them', () => {
  const graph = new tf.Graph();
  const x = graph.placeholder('float32', [], { name: 'x' });
  const first = graph.addOperation('NoOp');
  const [a, b, c] = graph.build(() => [
    tf.nameScope('layer', () => tf.nameScope('inner', () => x.exp())),
    tf.nameScope('layer', () => tf.controlDependencies([first], () => x.exp().exp())),
    x.exp(),
  ]);
  expect([a, b, c].map(({ name }) => name)).toEqual(['layer/inner/Exp:0', 'layer_1/Exp_1:0', 'Exp:0']);
  expect([b, c].map(({ node }) => node.controlInputs.map(({ name }) => name))).toEqual([['NoOp'], []]);
});

test('shapes are inferred from what is known, and can be refined', () => {
  const graph = new tf.Graph();
  const [x, any] = [graph.placeholder('float32', [-1, 3]), graph.placeholder('float32')];
  const shapes = graph.build(() => [
    any.exp(),
    any.matmul(x),
    tf.rawOps.MatMul({ a: any, b: x }),
    tf.concat([x, any], 0),
    tf.zeros(tf.shape(x)),
  ]);
  expect(shapes.map(({ staticShape }) => staticShape)).toEqual([null, null, [-1, 3], [-1, 3], [-1, 3]]);
  expect(any.setShape([-1, 2]).setShape([5, -1]).shape).toEqual([5, 2]);
  expect(() => any.setShape([5, 3])).toThrow(invalid(/must match/));
  expect(() => any.setShape([5])).toThrow(invalid(/must match/));
});

test('handles say what they hold', () => {
  const graph = new tf.Graph();
  const [handle] = graph.addOperation('VarHandleOp', vector).outputs;
  const [read, list] = graph.build(() => [
    tf.rawOps.ReadVariableOp({ resource: tf.identity(handle), dtype: 'float32' }),
    new tf.TensorArray('int32', { elementShape: [4] }).flow,
  ]);
  expect([handle.content, read.shape, list.content]).toEqual([vector, [2], { dtype: 'int32', shape: [4] }]);
});

test('gradients are added to a graph, with seeds, stops and unconnected sources', () => {
  const graph = new tf.Graph();
  const [x, unused] = [graph.placeholder('float32', [-1]), graph.placeholder('float32', [])];
  const w = new tf.Variable(3);
  const square = graph.build(() => x.square());
  const y = graph.build(() => square.multiply(x).multiply(w));
  const [dx, dw, none] = tf.gradients(y, [x, w, unused]);
  const [second] = tf.gradients(dx, [x]);
  const stopped = tf.gradients(y, x, { stopGradients: [square], outputGradients: [10, 100] });
  const results = new tf.Session(graph).run([dx, dw, second, stopped], { feeds: [[x, [1, 2]]] });
  expect([none, ...results.map((each) => each.array())]).toEqual([null, [9, 36], 9, [18, 36], [30, 1200]]);
  expect(
    tf
      .function((v) => tf.gradients(v.pow(3), v))(tf.constant(2))
      .item(),
  ).toBe(12);
  expect(() => tf.gradients(tf.constant(1), w)).toThrow(invalid(/use a GradientTape/));
});

function affineGraph() {
  const graph = new tf.Graph();
  const x = graph.addOperation('Placeholder', { dtype: 'float32', shape: [-1], _hint: 'wide' }, { name: 'x' })
    .outputs[0];
  const b = graph.placeholder('float32', null, { name: 'b' });
  return { graph, x, b, y: graph.build(() => x.multiply(2).add(b)) };
}

test('a function is cut from a graph, with its details and the attrs of its arguments', () => {
  const { graph, x, b, y } = affineGraph();
  const options = {
    inputs: [x, b],
    outputs: [y],
    outputNames: ['y'],
    description: 'Twice x, plus b.',
    attrs: { _noinline: true },
  };
  const fn = graph.toFunction('affine', options);
  expect(fn.call([tf.constant([1, 2]), tf.constant(1)])[0].array()).toEqual([3, 5]);
  expect([...fn.argumentAttrs]).toEqual([[0, { _hint: 'wide', _output_shapes: [[-1]] }]]);
  expect([fn.name, fn.stateful, fn.attr('_noinline'), fn.details.outputNames]).toEqual(['affine', false, true, ['y']]);
  expect(graph.toFunction('affine', { ...options, appendHash: true }).name).toMatch(/^affine_[0-9a-f]{12}$/);
  expect(graph.toFunction('nothing', { inputs: [x], outputs: [] }).call([tf.ones([1])])).toEqual([]);

  expect(() => fn.attr('missing')).toThrow(invalid(/missing/));
  expect(() => fn.call([tf.constant(1), tf.constant(1)])).toThrow(invalid(/must be \(float32\[\?\], float32\[...\]\)/));
  expect(() => graph.toFunction('f', { inputs: [x, x], outputs: [y] })).toThrow(invalid(/named once/));
  expect(() => graph.toFunction('f', { inputs: [x], outputs: [y] })).toThrow(invalid(/got 'b'/));
  expect(() => graph.toFunction('f', { inputs: [x, b], outputs: [y], body: [y.node] })).toThrow(invalid(/in its body/));
  const [half] = graph.build(() => tf.split(x, 2));
  expect(() => graph.toFunction('f', { inputs: [half], outputs: [half] })).toThrow(invalid(/must have one output/));
});

test('a function keeps its stateful nodes', () => {
  const graph = new tf.Graph();
  const [x, total] = [graph.placeholder('float32', []), new tf.Variable(0)];
  graph.build(() => total.assignAdd(x));
  const fn = graph.toFunction('accumulate', { inputs: [x], outputs: [] });
  fn.call([tf.constant(2)]);
  expect([fn.stateful, total.item()]).toEqual([true, 2]);
});

test('a function of the library is called like an op, and differentiated by its own gradient', () => {
  const graph = new tf.Graph();
  graph.library.add(
    twice,
    tf.GraphFunction.trace([vector, vector], ([x, dy]) => [x.multiply(dy)]),
  );
  graph.library.add(twice);
  const x = graph.placeholder('float32', [2]);
  const call = graph.addOperation('twice', { args: [x] });
  const results = new tf.Session(graph).run([call.outputs[0], tf.gradients(call.outputs[0], x)], {
    feeds: [[x, [3, 4]]],
  });
  expect([call.type, ...results.map((each) => each.array())]).toEqual(['PartitionedCall', [6, 8], [3, 4]]);

  expect(() => graph.library.add(tf.GraphFunction.trace([], () => [], { name: 'twice' }))).toThrow(
    code('AlreadyExists'),
  );
  expect(() => graph.library.add(tf.GraphFunction.trace([], () => [], { name: 'Exp' }))).toThrow(code('AlreadyExists'));
  expect(graph.library.names()).toEqual(['twice']);
  graph.library.remove('twice');
  expect(() => graph.library.remove('twice')).toThrow(code('NotFound'));
});

test('a graph and its plan draw as DOT, in which any text stays text', () => {
  const fn = tf.function((x) => [
    tf.cond(
      x.greater(0),
      () => x.exp(),
      () => x,
    ),
    tf.constant('say "hi"\\').add('!'),
  ]);
  const [graph, plan] = [fn.toDot(tf.constant(1)), fn.planToDot(tf.constant(1))];
  expect(graph).toMatch(/"Greater" -> "StatelessIf" \[label="bool\[\]"\][^]*then_branch[^]*Exp/);
  expect(plan).toMatch(/loop: less[^]*branch[^]*loop: exp/);
  for (const dot of [graph, plan]) expect(dot.replace(/"(?:[^"\\]|\\.)*"/g, '')).not.toMatch(/["\\]|hi|Exp/);
});

test('an op of your own works eagerly, traced, in a session and under a tape', () => {
  const declaration = {
    inputs: { x: input.tensor('T', ['float32', 'float64']) },
    attrs: { power: attr.int(1).or(2) },
    infer: ({ x }) => x.type,
  };
  const Composed = tf.defineOp('ComposedPower', { ...declaration, expand: ({ x, power }) => x.pow(power) });
  const Hosted = tf.defineOp('HostedPower', {
    ...declaration,
    host: ({ x, power }) =>
      tf.constant(
        x.data().map((value) => value ** power),
        { shape: x.shape },
      ),
  });
  tf.registerGradient(Hosted, ({ x, power }, { gradient }) => ({
    x: () => gradient.multiply(x.pow(power - 1)).multiply(power),
  }));
  for (const op of [Composed, Hosted]) {
    const both = (x) => Object.values(tf.valueAndGrad((v) => op({ x: v, power: 3 }))(x));
    const graph = new tf.Graph();
    const inSession = (x) => new tf.Session(graph).run(graph.build(() => both(x)));
    for (const run of [both, tf.function(both), inSession])
      expect(run(tf.constant([2])).map((each) => each.item())).toEqual([8, 12]);
  }
  expect(() => tf.defineOp('ComposedPower', { ...declaration, expand: ({ x }) => x })).toThrow(code('AlreadyExists'));
  expect(() => tf.defineOp('Bodiless', declaration)).toThrow(invalid(/'expand' and 'host'/));
  const Liar = tf.defineOp('Liar', { ...declaration, host: () => tf.constant([1, 2, 3]) });
  expect(() => Liar({ x: tf.constant(1) })).toThrow(code('Internal', /as the shape function says/));
});

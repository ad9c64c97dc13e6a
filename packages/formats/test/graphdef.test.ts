import * as tf from 'tensorloom';
import { describe, expect, test } from 'vitest';

const FORMATS = ['binary', 'text'];
const refusal = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });
const run = (graph, fetch, feeds) => new tf.Session(graph).run(fetch, { feeds }).array();
const float = 'attr { key: "dtype" value { type: DT_FLOAT } }';
const node = (name, op, inputs = [], rest = '') =>
  `node { name: "${name}" op: "${op}" ${inputs.map((input) => `input: "${input}"`).join(' ')} ${rest} }\n`;
const placeholder = (name, dtype = 'FLOAT') => node(name, 'Placeholder', [], float.replace('FLOAT', dtype));
const SQUARE = node('y', 'Mul', ['x', 'x:0']) + placeholder('x');

function squaring() {
  const graph = new tf.Graph();
  const x = graph.placeholder('float32', [-1], { name: 'x' });
  return { graph, x, y: graph.build(() => x.square()) };
}

describe.each(FORMATS)('a round trip in %s', (format) => {
  const again = (source, options) => tf.importGraphDef(tf.exportGraphDef(source, { format, ...options }));

  test('keeps every kind of attr, and its list', () => {
    const values = {
      _bool: true,
      _bools: [true, false],
      _bytes: Uint8Array.of(255, 0, 34),
      _empty: [],
      _float: -0.5,
      _floats: [1.5, Infinity, NaN],
      _int: -(2n ** 63n),
      _ints: [0, -1, 2 ** 40, 2n ** 62n],
      _shape: null,
      _shapes: [[], [-1, 0, 3], null],
      _string: '\uFEFFé\n"',
      _strings: ['', 'a'],
    };
    const graph = new tf.Graph();
    const tensors = [tf.constant([1n, -2n], { dtype: 'int64' }), tf.constant(['a', ''])];
    graph.addOperation('NoOp', { ...values, _tensor: tensors[0], _tensors: tensors }, { name: 'n' });
    const { _tensor, _tensors, ...others } = again(graph).node('n').annotations;
    expect(others).toEqual(values);
    expect([_tensor, ..._tensors].map((each) => each.array())).toEqual([
      [1n, -2n],
      [1n, -2n],
      ['a', ''],
    ]);
  });

  test('keeps the kind of an attr that its value does not tell', () => {
    const attrs = ['f: 1', 'type: DT_HALF', 'shape { }', 'list { shape { } }', 'list { type: DT_BOOL }', 'i: 0'];
    const text = node('n', 'NoOp', [], attrs.map((value, i) => `attr { key: "_${i}" value { ${value} } }`).join(' '));
    const written = tf.exportGraphDef(again(tf.importGraphDef(text)), { format: 'text' }).replaceAll(/\s+/g, ' ');
    attrs.forEach((value, i) => expect(written).toContain(`key: "_${i}" value { ${value} }`));
  });

  test('keeps names, devices, control inputs and attrs', () => {
    const { graph, x, y } = squaring();
    const options = { name: 'scope/z', device: '/device:CPU:0', controlInputs: [y.node] };
    graph.addOperation('LeakyRelu', { features: x, alpha: 0.25 }, options);
    const copy = again(graph);
    expect(copy.nodes.map(({ name }) => name)).toEqual(['x', 'Square', 'scope/z']);
    expect(copy.node('scope/z')).toMatchObject({ device: '/device:CPU:0', attrs: { alpha: 0.25 } });
    expect(copy.node('scope/z').controlInputs.map(({ name }) => name)).toEqual(['Square']);
    expect(copy.tensor('x').shape).toEqual([-1]);
    expect(tf.exportGraphDef(copy, { format })).toEqual(tf.exportGraphDef(graph, { format }));
  });

  test('keeps a library, with its gradients', () => {
    const { graph, x, y } = squaring();
    const types = [x.type, x.type];
    const gradient = tf.GraphFunction.trace(types, ([, dy]) => [dy.multiply(7)], { name: 'seven' });
    graph.library.add(graph.toFunction('square', { inputs: [x], outputs: [y] }), gradient);
    graph.addOperation('square', { args: [x] }, { name: 'call' });
    const copy = again(graph);
    expect(copy.library.names()).toEqual(['seven', 'square']);
    expect(run(copy, 'call', { x: [3] })).toEqual([9]);
    expect(run(copy, tf.gradients(copy.tensor('call'), copy.tensor('x')), { x: [3] })).toEqual([7]);
  });

  test("names a function's inputs and outputs, though a node has the name", () => {
    const trace = tf.function((a, b) => [a.square().add(b), a]).trace(tf.constant(0), tf.constant(0));
    const copy = again(trace, { inputNames: ['a', 'Square'], outputNames: ['AddV2', 'same'] });
    expect(run(copy, 'AddV2', { a: 3, Square: 1 })).toBe(10);
    expect(run(copy, 'same', { a: 3 })).toBe(3);
  });

  test('keeps what a FunctionDef says', () => {
    const graph = new tf.Graph();
    const [x] = graph.addOperation('Placeholder', { dtype: 'float32', shape: [-1], _note: 'kept' }).outputs;
    const [values, indices] = graph.addOperation('TopKV2', { input: x, k: 1 }).outputs;
    const check = graph.addOperation('Assert', { condition: graph.build(() => x.reduceMin().greater(0)), data: [x] });
    const details = { outputNames: ['where', 'most'], description: 'Finds it.', attrs: { _noinline: true } };
    const fn = graph.toFunction('top', {
      inputs: [x],
      outputs: [indices, values],
      controlOutputs: [check],
      ...details,
    });
    const copy = tf.importFunctionDef(tf.exportFunctionDef(fn, { format }));
    expect(copy.details).toEqual({ name: 'top', ...details });
    expect(copy.argumentAttrs).toEqual(fn.argumentAttrs);
    expect(copy.call([tf.constant([1, 5, 2])]).map((each) => each.array())).toEqual([[1], [5]]);
    expect(() => copy.call([tf.constant([-1])])).toThrow('the condition must hold');
    expect(tf.exportFunctionDef(fn, { format: 'text' })).toContain('value: "TopKV2:indices:0"');
  });
});

describe('importGraphDef', () => {
  test('fills in defaults and implied attrs, and takes nodes in any order', () => {
    expect(run(tf.importGraphDef(SQUARE), 'y', { x: [2, 3] })).toEqual([4, 9]);
  });

  test.each(['\r\n', '\r'])('reads text with a byte order mark and %j, as a string or as bytes', (lineEnd) => {
    const text = `\uFEFF# A comment\n${SQUARE}`.replaceAll('\n', lineEnd);
    expect(run(tf.importGraphDef(text), 'y', { x: 3 })).toBe(9);
    expect(run(tf.importGraphDef(Buffer.from(text), { format: 'text' }), 'y', { x: 3 })).toBe(9);
  });

  test("reads a tensor's listed values, of which the last fills the rest", () => {
    const tensor = 'tensor { dtype: DT_FLOAT tensor_shape { dim { size: 3 } } float_val: [1, -0] }';
    const text = node('c', 'Const', [], `${float} attr { key: "value" value { ${tensor} } }`);
    expect(run(tf.importGraphDef(text), 'c')).toEqual([1, -0, -0]);
  });

  test("takes an old placeholder's empty shape as unknown", () => {
    const text = node('x', 'Placeholder', [], `${float} attr { key: "shape" value { shape { } } }`);
    const shapeAt = (version) => tf.importGraphDef(`${text} versions { producer: ${version} }`).tensor('x').staticShape;
    expect([21, 22].map(shapeAt)).toEqual([null, []]);
  });

  test('takes a chain of 100,000 nodes, last node first', () => {
    const links = Array.from({ length: 100_000 }, (_, i) => node(`n${i + 1}`, 'Neg', [`n${i}`]));
    const { nodes } = tf.importGraphDef(
      tf.exportGraphDef(tf.importGraphDef(links.reverse().join('') + placeholder('n0'))),
    );
    expect(nodes.length).toBe(100_001);
    expect(nodes.at(-1).inputs[0].name).toBe('n99999:0');
  });

  test('reads only what the outputs need', () => {
    const text = SQUARE + node('save', 'Nonsense', ['y']);
    expect(tf.importGraphDef(text, { outputs: ['y:0'] }).nodes.map(({ name }) => name)).toEqual(['x', 'y']);
    expect(() => tf.importGraphDef(text, { outputs: ['z'] })).toThrow(refusal('NotFound', /got 'z'/));
  });

  test('joins a graph under a prefix, with inputs mapped', () => {
    const { graph, x, y } = squaring();
    expect(tf.importGraphDef(SQUARE, { graph, prefix: 'inner', inputMap: { 'x:0': y } })).toBe(graph);
    expect(run(graph, 'inner/y', { x: [2] })).toEqual([16]);
    expect(run(graph, tf.gradients(graph.tensor('inner/y'), x), { x: [2] })).toEqual([32]);
  });

  const unary = (name, body, result) => `function {
    signature { name: "${name}" input_arg { name: "a" type: DT_FLOAT } output_arg { name: "b" type: DT_FLOAT } }
    ${body.replaceAll('node {', 'node_def {')} ret { key: "b" value: "${result}" } }`;

  test('calls functions by name, and skips one that nothing calls and we cannot run', () => {
    const functions = [
      unary('outer', node('n', 'inner', ['a']), 'n:b:0'),
      unary('inner', node('n', 'Neg', ['a']), 'n:y:0'),
      unary('unused', node('n', 'Nonsense', ['a']), 'n:y:0'),
    ];
    const graph = tf.importGraphDef(
      `${placeholder('x')}${node('y', 'outer', ['x'])} library { ${functions.join(' ')} }`,
    );
    expect(run(graph, 'y', { x: 2 })).toBe(-2);
    expect(graph.library.names()).toEqual(['inner', 'outer']);
  });

  test('calls the gradient of a function for SymbolicGradient', () => {
    const gradient = unary('g', node('n', 'Mul', ['a', 'd']), 'n:z:0').replace(
      'output_arg',
      'input_arg { name: "d" type: DT_FLOAT } output_arg',
    );
    const library = `library { ${unary('f', '', 'a')} ${gradient} gradient { function_name: "f" gradient_func: "g" } }`;
    const call = node('y', 'SymbolicGradient', ['x', 'x'], 'attr { key: "f" value { func { name: "f" } } }');
    expect(run(tf.importGraphDef(placeholder('x') + call + library), 'y', { x: 3 })).toBe(9);
  });

  const SWITCH = placeholder('x') + placeholder('p', 'BOOL') + node('s', 'Switch', ['x', 'p']);

  test("gives the index of a Merge's live input", () => {
    const text = SWITCH + node('n', 'Neg', ['s:1']) + node('m', 'Merge', ['n', 's']) + node('i', 'Identity', ['m:1']);
    const results = [true, false].map((p) => ['m', 'i'].map((name) => run(tf.importGraphDef(text), name, { x: 2, p })));
    expect(results).toEqual([
      [-2, 0],
      [2, 1],
    ]);
  });

  test('keeps apart two conds that only share a predicate', () => {
    const other = placeholder('unfed') + node('t', 'Switch', ['unfed', 'p']) + node('k', 'Merge', ['t', 't:1']);
    expect(run(tf.importGraphDef(SWITCH + other + node('m', 'Merge', ['s', 's:1'])), 'm', { x: 2, p: true })).toBe(2);
  });

  const calling = (body) => `${placeholder('x')}${node('y', 'f', ['x'])} library { ${unary('f', body, 'n:y:0')} }`;
  const frame = 'attr { key: "frame_name" value { s: "loop" } }';

  test.each([
    [
      'unknown ops',
      node('a', 'Foo') + calling(node('n', 'Bar', ['a'])) + node('b', 'Foo'),
      'NotFound',
      /got 'Bar', 'Foo'\./,
    ],
    ['a private op', SQUARE + node('g', '_Gelu', ['y']), 'NotFound', /'_Gelu'/],
    ['a cycle', node('a', 'Neg', ['b']) + node('b', 'NoOp', ['^a']), 'InvalidArgument', /cycle, got 'a' <- 'b' <- 'a'/],
    ['a missing input', node('a', 'Neg', ['gone']), 'InvalidArgument', /'a' must name a node, got 'gone'/],
    ['a missing output', SQUARE + node('a', 'Neg', ['y:1']), 'InvalidArgument', /node 'a'.*got 'y:1'/],
    ['too few inputs', SQUARE + node('a', 'Mul', ['y']), 'InvalidArgument', /node 'a'.*2 inputs, got 1/],
    ['a repeated name', SQUARE + placeholder('x'), 'InvalidArgument', /'x' twice/],
    ['a missing attr', SQUARE + node('a', 'Placeholder'), 'InvalidArgument', /node 'a'.*'dtype' is required/],
    ['an undeclared attr', SQUARE + node('a', 'Neg', ['y'], float), 'InvalidArgument', /node 'a'.*got 'dtype'/],
    ['a quantized dtype', placeholder('x', 'QINT8'), 'Unimplemented', /DT_QINT8/],
    ['a newer format', `${SQUARE} versions { min_consumer: 99999 }`, 'InvalidArgument', /min_consumer 99999/],
    ['an empty file', new Uint8Array(), 'InvalidArgument', /may be empty/],
    ['unfinished text', `${SQUARE}node {`, 'InvalidArgument', /text format.*line 3/],
    ['an unknown field', 'nodes { }', 'InvalidArgument', /unknown field 'nodes'/],
    ['text given as bytes', Buffer.from(SQUARE), 'InvalidArgument', /pass format: 'text'/],
    ['cut bytes', tf.exportGraphDef(squaring().graph).slice(0, 20), 'InvalidArgument', /binary format/],
    ['a path in place of content', { path: 'a.pb' }, 'InvalidArgument', /must be a Uint8Array/],
    [
      'recursion',
      calling(node('n', 'f', ['a']).replace('"n"', '"m"') + node('n', 'Neg', ['a'])),
      'Unimplemented',
      /call itself/,
    ],
    ['a Merge of no cond', SQUARE + node('m', 'Merge', ['x', 'y']), 'Unimplemented', /each side of one Switch/],
    ['an Exit with no loop', SQUARE + node('e', 'Exit', ['y']), 'InvalidArgument', /Exit must be inside a loop/],
    ['a loop with no condition', SQUARE + node('e', 'Enter', ['y'], frame), 'Unimplemented', /one LoopCond, got 0/],
  ])('refuses %s, and leaves the graph as it was', (_, source, code, message) => {
    const { graph } = squaring();
    const before = tf.exportGraphDef(graph);
    expect(() => tf.importGraphDef(source, { graph, prefix: 'new' })).toThrow(refusal(code, message));
    expect(tf.exportGraphDef(graph)).toEqual(before);
    expect(run(tf.importGraphDef(SQUARE, { graph, prefix: 'new' }), 'new/y', { 'new/x': 2 })).toBe(4);
  });

  test('refuses a name that is taken, and an inputMap that does not fit', () => {
    const { graph, x } = squaring();
    const mapping = (inputMap) => () => tf.importGraphDef(SQUARE, { graph, prefix: 'new', inputMap });
    expect(() => tf.importGraphDef(SQUARE, { graph })).toThrow(refusal('InvalidArgument', /'x'\. Give a new prefix/));
    expect(mapping({ z: x })).toThrow(refusal('InvalidArgument', /must be in the file, got 'z'/));
    expect(mapping({ x: squaring().x })).toThrow(refusal('InvalidArgument', /tensors of 'graph'/));
    expect(mapping({ x: graph.placeholder('int32') })).toThrow(
      refusal('InvalidArgument', /float32 for 'x', got int32/),
    );
  });

  test('gives a graph or one of our errors, whichever byte is damaged', () => {
    const loop = tf.function((x) =>
      tf.whileLoop(
        (h) => h.less(9),
        (h) => [h.add(x)],
        [x],
      ),
    );
    const bytes = tf.exportGraphDef(loop.trace(tf.constant(1)));
    const failures = [...bytes.keys()].flatMap((position) =>
      [1, 8, 128].flatMap((bit) => {
        try {
          tf.importGraphDef(bytes.with(position, bytes[position] ^ bit));
          return [];
        } catch (error) {
          return [error];
        }
      }),
    );
    expect(failures.length).toBeGreaterThan(bytes.length);
    expect(failures.filter((error) => !(error instanceof tf.TensorloomError))).toEqual([]);
  });
});

describe('exportGraphDef', () => {
  const declaration = { inputs: { x: tf.opDef.input.tensor('T') }, infer: ({ x }) => x.type };
  const Triple = tf.defineOp('Triple', { ...declaration, expand: ({ x }) => x.multiply(3) });
  const OnHost = tf.defineOp('OnHost', { ...declaration, host: ({ x }) => x });
  const tracing = (shape, body, dtype = 'float32') => tf.GraphFunction.trace([{ dtype, shape }], ([x]) => [body(x)]);

  test("expands a user's op", () => {
    const graph = tf.importGraphDef(tf.exportGraphDef(tracing([2], (x) => Triple({ x }))));
    expect(graph.nodes.map(({ type }) => type)).not.toContain('Triple');
    expect(run(graph, 'output_0', { input_0: [1, 2] })).toEqual([3, 6]);
  });

  test.each([
    ['an op in JavaScript', tracing([2], (x) => OnHost({ x })), /got 'OnHost'/],
    [
      'an expansion of unknown shape',
      tracing(
        [-1],
        tf.grad((x) => tf.math.cumprod(x).reduceSum()),
      ),
      /'gradient of Cumprod'.*static shapes/,
    ],
    [
      'a dtype that TensorFlow has no kernel for',
      tracing([1, 2, 2, 1], (x) => tf.rawOps.LRN({ input: x }), 'float64'),
      /LRN must be one of .*got float64/,
    ],
  ])('refuses %s', (_, fn, message) => {
    expect(() => tf.exportGraphDef(fn)).toThrow(refusal('Unimplemented', message));
  });

  test('claims a version in which TensorFlow still has a deprecated op', () => {
    expect(tf.exportGraphDef(tracing([2, 2], tf.linalg.expm), { format: 'text' })).toContain('producer: 26');
  });

  test('says how to export a traced function', () => {
    expect(() => tf.exportGraphDef(tf.function(tf.tanh))).toThrow(refusal('InvalidArgument', /Pass fn\.trace/));
  });

  test('leaves to a GraphDef what one FunctionDef cannot hold', () => {
    const weight = new tf.Variable(1);
    const branching = tracing([], (x) =>
      tf.cond(
        x.greater(0),
        () => x,
        () => x.negative(),
      ),
    );
    for (const fn of [branching, tracing([], (x) => x.add(weight))]) {
      expect(() => tf.exportFunctionDef(fn)).toThrow(refusal('Unimplemented', /Use exportGraphDef/));
    }
  });
});

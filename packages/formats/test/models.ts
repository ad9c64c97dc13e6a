// The functions whose exports were run in TensorFlow. Each takes one float32 tensor, and gives a list of results.
import * as tf from 'tensorloom';

/** Element i is `sin(start + i)`. */
export function wave(shape, start = 1) {
  const length = shape.reduce((size, dim) => size * dim, 1);
  return tf.constant(
    Float32Array.from({ length }, (_, index) => Math.sin(start + index)),
    { shape },
  );
}

function withGradients(forward, x, weights = []) {
  const tape = new tf.GradientTape();
  tape.watch([x, ...weights]);
  const y = tape.record(() => forward(x));
  return [y, ...tape.gradient(y, [x, ...weights], { outputGradients: y }).map((each) => tf.identity(each))];
}

const rowsOf = (x) => tf.shape(x).gather(0);

function loops(x) {
  const weights = wave([3, 3]);
  const dense = tf.function((h) => tf.nn.softplus(tf.nn.biasAdd(tf.matmul(h, weights), wave([3]))));
  const inner = (h) =>
    tf.whileLoop(
      (j) => j.less(2),
      (j, g) => [j.add(1), g.sin().add(x)],
      [0, h],
    )[1];
  const step = (i, h) => [
    i.add(1),
    tf.cond(
      tf.math.floormod(i, 2).equal(0),
      () => tf.matmul(h, weights).tanh(),
      () => inner(h),
    ),
  ];
  const forward = () => {
    const [, h] = tf.whileLoop((i) => i.less(rowsOf(x)), step, [tf.constant(0, { dtype: 'int32' }), x]);
    const [called] = tf.callFunction(dense.trace(h).graphFunction, [h]);
    return tf.switchCase(rowsOf(x).subtract(1), [() => called, () => called.square(), () => called.multiply(x)]);
  };
  return withGradients(forward, x, [weights]);
}

function lists(x) {
  const [, grown] = tf.whileLoop(
    (i) => i.less(2),
    (i, h) => [i.add(1), tf.concat([h, x], 0)],
    [0, wave([1, 3])],
  );
  const forward = () =>
    tf.mapFn(
      (row) => row.square(),
      tf.scan((total, row) => total.add(row).tanh(), x),
    );
  return [...withGradients(forward, x), tf.shape(grown).cast('float32')];
}

function convnet(x) {
  const weights = [wave([3, 3, 2, 4]), wave([4]), wave([2, 2, 4, 1]), wave([4, 3])];
  const forward = () => {
    const convolved = tf.nn.biasAdd(tf.nn.conv2d(x, weights[0], { padding: 'SAME' }), weights[1]);
    const pooled = tf.nn.maxPool2d(tf.nn.relu(convolved), 2);
    const mixed = tf.nn.avgPool2d(tf.nn.depthwiseConv2d(pooled, weights[2], { padding: 'SAME' }), 2, { strides: 1 });
    const { normalized } = tf.nn.normalize(mixed, [3], 1e-3);
    const logits = tf.matmul(tf.nn.gelu(normalized).reduceMean({ axis: [1, 2] }), weights[3]);
    const labels = tf.math.floormod(tf.range(rowsOf(x)), 3);
    const sparse = tf.rawOps.SparseSoftmaxCrossEntropyWithLogits({ features: logits, labels })[0];
    const soft = tf.rawOps.SoftmaxCrossEntropyWithLogits({ features: logits, labels: tf.oneHot(labels, 3) })[0];
    return sparse.add(soft).reduceMean();
  };
  return withGradients(forward, x, weights);
}

/** Layouts, dilations and groups that TensorFlow's CPU kernels refuse. */
function oddWindows(x) {
  const weights = [wave([2, 2, 2, 4]), wave([2, 2, 4, 1])];
  const first = { data_format: 'NCHW', strides: [1, 1, 1, 1], padding: 'SAME' };
  const forward = () => {
    const grouped = tf.rawOps.Conv2D({ ...first, input: x, filter: weights[0], dilations: [1, 1, 2, 3] });
    const input = tf.rawOps.MaxPool({ ...first, input: grouped, ksize: [1, 1, 2, 1] });
    const value = tf.rawOps.DepthwiseConv2dNative({ ...first, input, filter: weights[1], dilations: [1, 1, 2, 1] });
    return tf.rawOps.AvgPool({ ...first, value, ksize: [1, 1, 2, 2], strides: [1, 1, 2, 3] });
  };
  return withGradients(forward, x, weights);
}

function shuffling(x) {
  const table = wave([5, 4]);
  const forward = () => {
    const [left, right] = tf.split(x, 2, { axis: 1 });
    const joined = tf.concat([tf.nn.elu(right), tf.nn.leakyRelu(left).divide(right.square().add(1))], -1);
    const picked = tf.gather(joined, [3, 0, 0, 2], { axis: 1 }).add(tf.gather(table, tf.range(rowsOf(x))));
    const scores = tf.nn.softmax(tf.einsum('bi,bj->bij', picked, x));
    const attended = tf.matmul(scores, tf.stack([x, picked], { axis: 2 })).reshape([-1, 8]);
    const cut = tf.pad(tf.slice(attended, [0, 1], [-1, 5]), [
      [1, 0],
      [0, 1],
    ]);
    const centred = cut.subtract(cut.reduceMax({ axis: 1, keepdims: true })).transpose();
    return tf.cumsum(centred).reduceSum({ axis: 1 }).add(tf.reduceLogsumexp(x));
  };
  return withGradients(forward, x, [table]);
}

/** Gradients that are written from their expansions, which takes static shapes. */
function expanded(x) {
  const forward = () => {
    const factor = tf.linalg.cholesky(tf.matmul(x, x, { transposeA: true }).add(tf.eye(4)));
    return tf.math.cumprod(tf.sort(factor.add(wave([4, 4]))), { axis: 1 }).add(tf.linalg.diagPart(factor));
  };
  const secondOrder = withGradients(() => withGradients(() => tf.matmul(x, wave([4, 2])).tanh(), x)[1], x);
  return [...withGradients(forward, x), ...secondOrder];
}

function privateOps(x) {
  tf.debugging.assertLess(x, 2);
  const halved = tf.customGradient((y) => ({ value: y.sin(), gradient: (dy) => dy.multiply(0.5) }));
  const recomputed = tf.recomputeGrad((y) => y.exp());
  const ragged = tf.RaggedTensor.fromValueRowids(x.reshape([-1]), tf.range(tf.size(x)).floordiv(2));
  const withNan = tf.where(x.greater(0.9), NaN, x.multiply(2).round());
  return [
    ...withGradients(() => recomputed(halved(x)), x),
    ...withGradients(() => tf.repeat(x, tf.range(rowsOf(x)), { axis: 0 }), x),
    ...[tf.argsort(withNan, { axis: 0 }), tf.argsort(withNan, { direction: 'DESCENDING' })],
    ...[ragged.rowSplits, ragged.valueRowids()],
    tf.linalg.expm(tf.matmul(x, x, { transposeA: true }).divide(8)),
  ].map((each) => each.cast('float32'));
}

/** Each call makes its variable anew. */
function training() {
  const weights = new tf.Variable(wave([3, 2]));
  return (x) => {
    tf.whileLoop(
      (i) => i.less(3),
      (i) => {
        const tape = new tf.GradientTape();
        const loss = tape.record(() => tf.matmul(x, weights).square().reduceMean());
        weights.assignSub(tape.gradient(loss, weights).multiply(0.1));
        return [i.add(1)];
      },
      [0],
    );
    return [tf.matmul(x, weights)];
  };
}

const traced = (shape, body) => tf.function(body, { inputSignature: [{ dtype: 'float32', shape }] });

/** By the name of its file, a way to make each function, and the shape that it takes. */
export const MODELS = Object.entries({
  'loops.pb.gz': [[-1, 3], () => loops],
  'lists.pbtxt.gz': [[-1, 3], () => lists],
  'convnet.pb.gz': [[-1, 6, 6, 2], () => convnet],
  'odd-windows.pb.gz': [[-1, 4, 4, 5], () => oddWindows],
  'shuffling.pb.gz': [[-1, 4], () => shuffling],
  'expanded.pb.gz': [[5, 4], () => expanded],
  'private-ops.pbtxt.gz': [[-1, 3], () => privateOps],
  'training.pb.gz': [[-1, 3], training],
}).map(([file, [shape, makeBody]]) => {
  const make = () => traced(shape, makeBody());
  const trace = () => make().trace(wave(shape.map(Math.abs)));
  return { file, make, exportNow: () => tf.exportGraphDef(trace(), { format: formatOf(file) }) };
});

export const formatOf = (file) => (file.includes('.pbtxt') ? 'text' : 'binary');

import * as tf from 'tensorloom';
import { expect, test } from 'vitest';

function disposed() {
  const x = tf.ones([2]);
  x.dispose();
  return x;
}

function escaped() {
  let leak;
  tf.function((x) => (leak = x.add(1)))(tf.ones([2]));
  return leak;
}

const [a, b] = [tf.ones([2, 3]), tf.ones([4, 3])];

// prettier-ignore
test.each([
  ['InvalidArgument', () => tf.matmul(a, b), 'MatMul: inner dimensions must match, got [2,3] and [4,3]. Did you mean transposeB?'],
  ['InvalidArgument', () => a.add(b), 'AddV2: shapes must broadcast, got [2,3] and [4,3].'],
  ['InvalidArgument', () => a.add(a.cast('int32')), "AddV2: 'x' and 'y' must have one dtype, got float32 and int32. Cast one of them."],
  ['InvalidArgument', () => tf.range(3).exp(), "Exp: 'x' must be one of float16, bfloat16, float32, float64, complex64, complex128, got int32."],
  ['InvalidArgument', () => tf.range(3).add(0.5), 'AddV2: each value must fit int32, got 0.5.'],
  ['InvalidArgument', () => a.reshape([4]), 'Reshape: the new shape must hold the 6 elements of [2,3], got [4].'],
  ['InvalidArgument', () => a.reduceSum({ axis: 2 }), 'Sum: axis must be in [-2, 2), got 2.'],
  ['InvalidArgument', () => a.reduceSum(1), 'reduceSum: the options must be an object such as { axis }, got 1.'],
  ['InvalidArgument', () => a.reduceSum({ keepDims: true }), "reduceSum: each option must be one of axis, keepdims, got 'keepDims'."],
  ['InvalidArgument', () => tf.rawOps.MatMul({ a, b, transpose_b: 1 }), "MatMul: attr 'transpose_b' must be true or false, got 1."],
  ['InvalidArgument', () => tf.rawOps.MatMul({ a }), "MatMul: input 'b' is required, got undefined."],
  ['InvalidArgument', () => tf.rawOps.Cast({ x: a }), "Cast: attr 'DstT' is required, got undefined."],
  ['InvalidArgument', () => tf.rawOps.Exp({ x: a, base: 2 }), "Exp: each argument must be one of x, got 'base'."],
  ['InvalidArgument', () => tf.constant([[1], [2, 3]]), 'constant: the values must form a [2,1] block, got a list of 2 at depth 1.'],
  ['InvalidArgument', () => tf.constant([300], { dtype: 'uint8' }), 'constant: each value must fit uint8, got 300. Its range is 0 to 255.'],
  ['InvalidArgument', () => tf.constant([1, 2], { shape: [3] }), 'constant: shape [3] takes 3 values, got 2.'],
  ['InvalidArgument', () => tf.Tensor.fromBytes(new Uint8Array(3), { dtype: 'int32', shape: [] }), 'Tensor.fromBytes: int32[] takes 4 bytes, got 3.'],
  ['InvalidArgument', () => a > b, "Tensor: JavaScript's operators need numbers, got a tensor."],
  ['InvalidArgument', () => new tf.Variable(a).assign(b), 'AssignVariableOp: the value must be float32[2,3] like the variable, got float32[4,3].'],
  ['InvalidArgument', () => a.gather([2]), 'GatherV2: index must be in [0, 2), got 2'],
  ['InvalidArgument', () => tf.function((x) => x.add(1).floordiv(x).negative())(tf.range(3)), 'FloorDiv: '],
  ['FailedPrecondition', () => disposed().add(1), 'AddV2: a tensor must not be used after dispose(), got a disposed float32[2].'],
  ['FailedPrecondition', () => disposed().data(), 'data: a tensor must not be used after dispose()'],
  ['FailedPrecondition', () => tf.function((x) => x)(disposed()), 'function: a tensor must not be used after dispose()'],
  ['FailedPrecondition', () => tf.function((x) => x.item())(a), 'item: the tensor must have values'],
  ['FailedPrecondition', () => escaped().exp(), "Exp: a traced tensor must stay inside its trace, got 'AddV2:0' outside it."],
  ['ResourceExhausted', () => tf.ones([2 ** 20, 2 ** 20]), 'Fill: '],
  ['ResourceExhausted', () => tf.ones([2 ** 30, 2 ** 30, 2 ** 30]), 'Fill: a tensor must fit in memory'],
  ['ResourceExhausted', () => tf.constant(1, { shape: [2 ** 20, 2 ** 20] }), 'constant: '],
  ['InvalidArgument', () => tf.device('GPU:0', () => a), "got 'GPU:0'. Install and import @tensorloom/kernels-cuda."],
])('%s: %s', (code, call, message) => {
  expect(call).toThrow(expect.objectContaining({ code, message: expect.stringContaining(message) }));
  expect(a.reduceSum().item()).toBe(6);
});

test('an error found when compiling points at the line that was traced', () => {
  const guilty = (x) => x.matmul(b);
  const fn = tf.function(guilty, { inputSignature: [{ dtype: 'float32', shape: [-1, -1] }] });
  expect(() => fn(a)).toThrow(expect.objectContaining({ stack: expect.stringMatching(/'MatMul', traced[^]*guilty/) }));
});

test('an off-thread failure rejects with the stack of its caller', async () => {
  const starter = () => tf.function((i) => a.gather(i)).async(Int32Array.of(9));
  await expect(starter()).rejects.toMatchObject({
    code: 'InvalidArgument',
    stack: expect.stringMatching(/run started[^]*starter/),
  });
});

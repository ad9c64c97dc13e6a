const { expect, test } = require('@jest/globals');
const tf = require('tensorloom');
const runJob = require('./job.cjs');

test('the job runs under Jest', () => expect(runJob(tf)).resolves.toBe('done'), 60_000);

test("results are of the test's own realm", () => {
  expect(tf.constant([[1, 2]]).array()).toStrictEqual([[1, 2]]);
  expect(tf.constant([1]).data()).toBeInstanceOf(Float32Array);
  expect(() => tf.matmul(tf.ones([2, 3]), tf.ones([4, 5]))).toThrow(tf.TensorloomError);
});

import assert from 'node:assert/strict';
import * as tf from 'tensorloom';

assert.deepEqual(tf.add(tf.constant([1, 2, 3, 4]), tf.constant([10, 20, 30, 40])).array(), [11, 22, 33, 44]);
assert.equal(typeof tf.keras.Sequential, 'function');

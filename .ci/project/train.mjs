import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import * as tf from 'tensorloom';
import runJob from './job.cjs';

assert.equal(createRequire(import.meta.url)('tensorloom').Tensor, tf.Tensor);
await runJob(tf);

// Gradient descent by hand, on the four packages that it needs.
import assert from 'node:assert/strict';
import { Variable, constant } from '@tensorloom/core';
import { GradientTape } from '@tensorloom/gradients';
import '@tensorloom/kernels-cpu';
import { reduceMean, square } from '@tensorloom/ops';

const [x, y] = [constant([1, 2, 3]), constant([3, 6, 9])];
const slope = new Variable(0);
for (let step = 0; step < 100; step++) {
  const tape = new GradientTape();
  const loss = tape.record(() => reduceMean(square(x.multiply(slope).subtract(y))));
  const [gradient] = tape.gradient(loss, [slope]);
  slope.assignSub(gradient.multiply(0.1));
}
assert.ok(Math.abs(slope.item() - 3) < 1e-5, `The slope must reach 3, got ${slope.item()}.`);
await assert.rejects(import('@tensorloom/keras'), { code: 'ERR_MODULE_NOT_FOUND' });

import type { Tensor } from '@tensorloom/core';
import { math, rawOps } from '@tensorloom/ops';
import { notDifferentiable, registerGradient } from '../registry.ts';
import { sumLike } from './broadcasting.ts';
import { conjugate } from './scalar.ts';

type GuardedOp = typeof rawOps.MulNoNan;
type PartialRule = (dz: Tensor, x: Tensor, y: Tensor) => Tensor;

/** A derived gradient would multiply the guarded infinity by zero, and so bring back the NaN that these ops avoid. */
function registerGuarded(op: GuardedOp, byX: PartialRule, byY: PartialRule): void {
  registerGradient(
    op,
    ({ x, y }, { gradient }) => ({
      x: () => sumLike(byX(gradient, conjugate(x), conjugate(y)), x),
      y: () => sumLike(byY(gradient, conjugate(x), conjugate(y)), y),
    }),
    { keeps: 'inputs' },
  );
}

const isNonzero = (x: Tensor): Tensor => x.notEqual(0).cast(x.dtype);

registerGuarded(
  rawOps.MulNoNan,
  (dz, _, y) => math.multiplyNoNan(dz, y),
  (dz, x) => math.multiplyNoNan(x, dz),
);
registerGuarded(
  rawOps.DivNoNan,
  (dz, _, y) => dz.divideNoNan(y),
  (dz, x, y) => dz.multiply(x.negative().divideNoNan(y).divideNoNan(y)),
);
registerGuarded(
  rawOps.Xdivy,
  (dz, x, y) => dz.multiply(math.xdivy(isNonzero(x), y)),
  (dz, x, y) => dz.multiply(math.xdivy(x.negative(), y.square())),
);
registerGuarded(
  rawOps.Xlogy,
  (dz, x, y) => dz.multiply(math.xlogy(isNonzero(x), y)),
  (dz, x, y) => dz.multiply(math.xdivy(x, y)),
);
registerGuarded(
  rawOps.Xlog1py,
  (dz, x, y) => dz.multiply(math.xlog1py(isNonzero(x), y)),
  (dz, x, y) => dz.multiply(math.xdivy(x, y.add(1))),
);

registerGradient(rawOps.AddN, ({ inputs }, { gradient }) => ({ inputs: () => inputs.map(() => gradient) }), {
  keeps: 'nothing',
});

notDifferentiable(rawOps.Round, rawOps.TruncateDiv);

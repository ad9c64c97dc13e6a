// Rounding is flat, so these ops train by passing the gradient straight through it.
import type { Tensor } from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';
import { registerGradient } from '../registry.ts';

registerGradient(
  rawOps.FakeQuantWithMinMaxArgs,
  (args, { gradient }) => ({ inputs: () => rawOps.FakeQuantWithMinMaxArgsGradient({ ...args, gradients: gradient }) }),
  { keeps: 'inputs' },
);

for (const name of ['FakeQuantWithMinMaxVars', 'FakeQuantWithMinMaxVarsPerChannel'] as const) {
  registerGradient(
    rawOps[name],
    (args, { gradient }) => {
      const [inputs, min, max] = rawOps[`${name}Gradient`]({ ...args, gradients: gradient }).map(
        (each) => (): Tensor => each,
      );
      return { inputs, min, max };
    },
    { keeps: 'inputs' },
  );
}

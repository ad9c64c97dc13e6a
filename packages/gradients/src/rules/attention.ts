import type { Tensor } from '@tensorloom/core';
import { rawOps, zerosLike } from '@tensorloom/ops';
import { attentionGradients } from '@tensorloom/ops/internal';
import { registerGradient } from '../registry.ts';
import { vjp } from '../transforms.ts';

/** All the gradients come from one call, which is made when the first is asked for. */
function byName<Name extends string>(
  names: readonly Name[],
  compute: () => readonly Tensor[],
): Record<Name, () => Tensor> {
  let gradients: readonly Tensor[] | undefined;
  return Object.fromEntries(names.map((name, index) => [name, () => (gradients ??= compute())[index]])) as never;
}

// The weights are computed again, so that they need not be kept.
registerGradient(
  rawOps._Attention,
  (args, { gradient }) => byName(['query', 'key', 'value'], () => rawOps._AttentionGradient({ ...args, gradient })),
  { keeps: 'inputs' },
);

registerGradient(rawOps._AttentionGradient, (args, { outputs, gradients }) =>
  byName(['gradient', 'query', 'key', 'value'], () => {
    const plain = ([gradient, query, key, value]: Tensor[]): Tensor[] =>
      attentionGradients({ ...args, gradient, query, key, value });
    const upstream = outputs.map((output, index) => gradients[index] ?? zerosLike(output));
    return vjp(plain, [args.gradient, args.query, args.key, args.value]).pullBack(upstream);
  }),
);

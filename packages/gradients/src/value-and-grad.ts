import { mapTensors, type Tensor } from '@tensorloom/core';
import { identity } from '@tensorloom/ops';
import { GradientTape } from './gradient-tape.ts';
import type { Gradients, Structure } from './sources.ts';

export interface ValueAndGradient<Sources> {
  readonly value: Tensor;
  /** Nested as the first argument is. Zeros where the value does not depend on it. */
  readonly gradient: Gradients<Sources, Tensor>;
}

/**
 * Turns `fn` into a function that also gives the gradient of the sum of its result, by its first argument: a tensor, a
 * variable, or a structure of them.
 */
export function valueAndGrad<Sources extends Structure<Tensor>, Rest extends unknown[]>(
  fn: (sources: Sources, ...rest: Rest) => Tensor,
): (sources: Sources, ...rest: Rest) => ValueAndGradient<Sources> {
  return (given, ...rest) => {
    // Copies, so that `fn` is differentiated by its argument, and not by another use of the same tensor.
    const sources = mapTensors(given, (source) => (source.kind === 'variable' ? source : identity(source)));
    const tape = new GradientTape({ watchAccessedVariables: false });
    tape.watch(sources);
    const value = tape.record(() => fn(sources, ...rest));
    const gradient: unknown = tape.gradient(value, sources as Tensor, { unconnectedGradients: 'zero' });
    return { value, gradient: gradient as never };
  };
}

/** As `valueAndGrad`, with only the gradient. It can be applied again, for higher derivatives. */
export function grad<Sources extends Structure<Tensor>, Rest extends unknown[]>(
  fn: (sources: Sources, ...rest: Rest) => Tensor,
): (sources: Sources, ...rest: Rest) => Gradients<Sources, Tensor> {
  const both = valueAndGrad(fn);
  return (sources, ...rest) => both(sources, ...rest).gradient;
}

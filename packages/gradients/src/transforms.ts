// Differentiation as functions of functions. Each differentiates by the first argument, and they nest to any order.
import { mapTensors, type Tensor } from '@tensorloom/core';
import { identity } from '@tensorloom/ops';
import { ForwardAccumulator } from './forward-accumulator.ts';
import { GradientTape } from './gradient-tape.ts';
import type { Gradients, Structure } from './sources.ts';

const ZEROS = { unconnectedGradients: 'zero' } as const;

/** Copies, so that a function is differentiated by its argument, and not by another use of the same tensor. */
function freshCopies<Sources>(given: Sources): Sources {
  return mapTensors(given, (source) => (source.kind === 'variable' ? source : identity(source)));
}

function recorded<Sources extends Structure<Tensor>, Result>(
  given: Sources,
  body: (sources: Sources) => Result,
  persistent = false,
): { tape: GradientTape; sources: Tensor; value: Result } {
  const sources = freshCopies(given);
  const tape = new GradientTape({ persistent, watchAccessedVariables: false });
  tape.watch(sources);
  // Typed as one tensor, since the compiler cannot unfold `Gradients` for sources that are still generic.
  return { tape, sources: sources as Tensor, value: tape.record(() => body(sources)) };
}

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
    const { tape, sources, value } = recorded(given, (watched) => fn(watched, ...rest));
    return { value, gradient: tape.gradient(value, sources, ZEROS) as never };
  };
}

/** As `valueAndGrad`, with only the gradient. */
export function grad<Sources extends Structure<Tensor>, Rest extends unknown[]>(
  fn: (sources: Sources, ...rest: Rest) => Tensor,
): (sources: Sources, ...rest: Rest) => Gradients<Sources, Tensor> {
  const both = valueAndGrad(fn) as (sources: Sources, ...rest: Rest) => { gradient: unknown };
  return (sources, ...rest) => both(sources, ...rest).gradient as never;
}

/** Turns `fn` into a function that gives its Jacobian, of shape `[...result.shape, ...source.shape]` for each source. */
export function jacobian<Sources extends Structure<Tensor>, Rest extends unknown[]>(
  fn: (sources: Sources, ...rest: Rest) => Tensor,
): (sources: Sources, ...rest: Rest) => Gradients<Sources, Tensor> {
  return (given, ...rest) => {
    const { tape, sources, value } = recorded(given, (watched) => fn(watched, ...rest));
    return tape.jacobian(value, sources, ZEROS) as never;
  };
}

/** Turns `fn` into a function that gives the second derivatives of the sum of its result: `[...x.shape, ...x.shape]`. */
export function hessian<Rest extends unknown[]>(
  fn: (x: Tensor, ...rest: Rest) => Tensor,
): (x: Tensor, ...rest: Rest) => Tensor {
  return jacobian((x: Tensor, ...rest: Rest) => grad(fn)(x, ...rest).operand());
}

/** `fn(primals)`, and how that changes as `primals` move along `tangents`. */
export function jvp<Primals extends Structure<Tensor>, Result extends Structure<Tensor>>(
  fn: (primals: Primals) => Result,
  primals: Primals,
  tangents: Structure<Tensor>,
): { readonly value: Result; readonly tangent: Result } {
  const watched = freshCopies(primals);
  using accumulator = new ForwardAccumulator(watched, tangents);
  const value = accumulator.record(() => mapTensors(fn(watched), identity));
  return { value, tangent: accumulator.jvp(value as Tensor, ZEROS) as Result };
}

/** `fn(primals)`, and a function that takes a gradient of that back to `primals`, as often as it is called. */
export function vjp<Primals extends Structure<Tensor>, Result extends Structure<Tensor>>(
  fn: (primals: Primals) => Result,
  primals: Primals,
): { readonly value: Result; pullBack(outputGradients: Structure<Tensor>): Gradients<Primals, Tensor> } {
  const { tape, sources, value } = recorded(primals, fn, true);
  return {
    value,
    pullBack: (outputGradients) => tape.gradient(value, sources, { outputGradients, ...ZEROS }) as never,
  };
}

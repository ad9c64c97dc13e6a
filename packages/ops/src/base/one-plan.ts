import { executingEagerly, tracedFunction } from '@tensorloom/core';

/**
 * For a function of tensors and plain values that chains many ops over large data. An eager call runs as one fused
 * plan, and a trace sees the ops themselves.
 */
export function asOnePlan<Args extends unknown[], Result>(body: (...args: Args) => Result): (...args: Args) => Result {
  const traced = tracedFunction(body);
  return (...args) => (executingEagerly() ? traced(...args) : body(...args));
}

import { activeRecorders, describeValue, invalidArgument, withRecorders, type Recorder } from '@tensorloom/core';

export interface UnconnectedOptions {
  /** What a tensor gets if nothing connects it: null (`'none'`, the default) or zeros. */
  readonly unconnectedGradients?: 'none' | 'zero';
}

export function wantsZeros(caller: string, { unconnectedGradients = 'none' }: UnconnectedOptions = {}): boolean {
  if (unconnectedGradients === 'none' || unconnectedGradients === 'zero') return unconnectedGradients === 'zero';
  throw invalidArgument(
    `unconnectedGradients must be 'none' or 'zero', got ${describeValue(unconnectedGradients)}.`,
    caller,
  );
}

export function recordersBesides(recorder: Recorder): Recorder[] {
  return activeRecorders().filter((other) => other !== recorder);
}

/** Runs a user's code with `recorder` innermost. */
export function recordWith<Result>(recorder: Recorder, body: () => Result, caller: string): Result {
  const result = withRecorders([...recordersBesides(recorder), recorder], body);
  if (!(result instanceof Promise)) return result;
  throw invalidArgument('the body must be synchronous, got a promise. Await outside it.', caller);
}

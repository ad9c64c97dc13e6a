import { TensorloomError } from '@tensorloom/core';

export function unimplemented(reason: string, cause?: unknown): TensorloomError {
  return new TensorloomError('Unimplemented', reason, { cause });
}

/** Runs `body`, and says in any error where in the graph it arose. */
export function located<Result>(kind: string, name: string, body: () => Result): Result {
  try {
    return body();
  } catch (error) {
    if (!(error instanceof TensorloomError)) throw error;
    throw new TensorloomError(error.code, `in ${kind} '${name}', ${error.reason}`, { cause: error.cause });
  }
}

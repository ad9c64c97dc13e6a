import { TensorloomError } from '@tensorloom/core';

/** A file that is cut short, or whose bytes break its format. */
export function damaged(reason: string, cause?: unknown): TensorloomError {
  return new TensorloomError('DataLoss', reason, { cause });
}

/** `error`, saying which file it arose in. Reading a damaged file can fail in any way, so any other error is DataLoss. */
export function blameFile(path: string, error: unknown): TensorloomError {
  if (!(error instanceof TensorloomError)) {
    return damaged(`in '${path}', the contents must be well formed, got ${(error as Error).message}.`, error);
  }
  if (error.reason.includes(`'${path}'`) || error.reason.startsWith("in '")) return error;
  return new TensorloomError(error.code, `in '${path}', ${error.reason}`, { cause: error.cause });
}

/** Runs `body`, and says in any error which file it arose in. */
export function inFile<Result>(path: string, body: () => Result): Result {
  try {
    return body();
  } catch (error) {
    throw blameFile(path, error);
  }
}

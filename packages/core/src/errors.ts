/** TensorFlow's status codes, by name. */
export type StatusCode =
  | 'Cancelled'
  | 'Unknown'
  | 'InvalidArgument'
  | 'DeadlineExceeded'
  | 'NotFound'
  | 'AlreadyExists'
  | 'PermissionDenied'
  | 'ResourceExhausted'
  | 'FailedPrecondition'
  | 'Aborted'
  | 'OutOfRange'
  | 'Unimplemented'
  | 'Internal'
  | 'Unavailable'
  | 'DataLoss'
  | 'Unauthenticated';

export interface TensorloomErrorOptions extends ErrorOptions {
  /** The op or function that refused. It opens the message. */
  readonly op?: string;
}

/** Our own frames would fill V8's default of ten before the caller's is reached. */
const STACK_FRAMES = 30;

function captureStack<Target extends object>(target: Target, above: object): Target {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = Math.max(stackTraceLimit, STACK_FRAMES);
  Error.captureStackTrace(target, above as () => void);
  Error.stackTraceLimit = stackTraceLimit;
  return target;
}

/** Every error that Tensorloom throws. Its message reads: the op, the rule, what arrived, the remedy. */
export class TensorloomError extends Error {
  override readonly name: string = 'TensorloomError';
  readonly code: StatusCode;
  /** The message without the op. */
  readonly reason: string;
  op: string | undefined;

  constructor(code: StatusCode, reason: string, options: TensorloomErrorOptions = {}) {
    super(options.op === undefined ? reason : `${options.op}: ${reason}`, options);
    captureStack(this, TensorloomError);
    this.code = code;
    this.reason = reason;
    this.op = options.op;
  }
}

export function invalidArgument(reason: string, op?: string): TensorloomError {
  return new TensorloomError('InvalidArgument', reason, { op });
}

/** Names `op` as the source of an error, so that users read the op they called and not one it expands into. */
export function attributeTo(op: string, error: unknown): unknown {
  if (!(error instanceof TensorloomError) || error.op === op) return error;
  const message = `${op}: ${error.reason}`;
  error.stack = error.stack?.replace(error.message, () => message);
  error.message = message;
  error.op = op;
  return error;
}

/** Where some work was asked for. V8 formats the frames only when `stack` is read. */
export interface CallSite {
  readonly stack?: string;
}

export function captureCallSite(): CallSite {
  return captureStack({}, captureCallSite);
}

/** Adds the frames of an earlier call to an error that surfaced away from it. */
export function appendCallSite(error: unknown, heading: string, site: CallSite | undefined): unknown {
  if (error instanceof Error && site?.stack !== undefined) {
    error.stack += `\n${heading}${site.stack.slice(site.stack.indexOf('\n'))}`;
  }
  return error;
}

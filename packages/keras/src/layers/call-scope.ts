/** What the layers within one outermost `apply` share. */
export interface CallScope {
  readonly training: boolean;
  /** Tells the losses that this outermost call added from those of earlier ones. */
  readonly round: object;
}

let enclosing: CallScope | undefined;

/** Runs a layer's `call`. Without `training`, it is that of the enclosing layer, and otherwise false. */
export function inCallScope<Result>(training: boolean | undefined, call: (scope: CallScope) => Result): Result {
  const outer = enclosing;
  enclosing = { training: training ?? outer?.training ?? false, round: outer?.round ?? {} };
  try {
    return call(enclosing);
  } finally {
    enclosing = outer;
  }
}

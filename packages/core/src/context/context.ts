import type { Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import type { Tensor } from '../tensor/tensor.ts';

/** What it means to call an op: run it now, add it to a graph, or lower it for the compiler. */
export interface Context {
  /** No input is a variable. Each output is a new tensor. */
  execute(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[];
}

/** Watches the ops that run in one context, as a gradient tape does. */
export interface Recorder {
  /** Whether an op with this input matters to it. */
  follows(tensor: Tensor): boolean;
  record(op: Op, inputs: readonly Tensor[], attrs: Attrs, outputs: readonly Tensor[]): void;
}

const NO_RECORDERS: readonly Recorder[] = [];

/** With no context, ops run eagerly. Nothing here survives an `await`, since every scope is synchronous. */
const active: { context: Context | undefined; recorders: readonly Recorder[] } = {
  context: undefined,
  recorders: NO_RECORDERS,
};

export function activeContext(): Context | undefined {
  return active.context;
}

/** Outermost first. */
export function activeRecorders(): readonly Recorder[] {
  return active.recorders;
}

export function executingEagerly(): boolean {
  return active.context === undefined;
}

function within<Result>(context: Context | undefined, recorders: readonly Recorder[], body: () => Result): Result {
  const { context: outerContext, recorders: outerRecorders } = active;
  active.context = context;
  active.recorders = recorders;
  try {
    return body();
  } finally {
    active.context = outerContext;
    active.recorders = outerRecorders;
  }
}

/** The recorders outside do not see into the new context. */
export function withContext<Result>(context: Context, body: () => Result): Result {
  return within(context, NO_RECORDERS, body);
}

const scopes: Scoped<unknown>[] = [];

/** A value that holds while a synchronous body runs, and that `eagerly` steps out of. */
export class Scoped<Value> {
  value: Value | undefined;

  constructor() {
    scopes.push(this);
  }

  with<Result>(value: Value | undefined, body: () => Result): Result {
    const outer = this.value;
    this.value = value;
    try {
      return body();
    } finally {
      this.value = outer;
    }
  }
}

/** Runs `body` at once and unrecorded, outside any trace, custom device or replica. Variables are initialised so. */
export function eagerly<Result>(body: () => Result): Result {
  const entered = scopes.find(({ value }) => value !== undefined);
  return entered === undefined ? within(undefined, NO_RECORDERS, body) : entered.with(undefined, () => eagerly(body));
}

export function withRecorders<Result>(recorders: readonly Recorder[], body: () => Result): Result {
  return within(active.context, recorders, body);
}

export function withoutRecording<Result>(body: () => Result): Result {
  return within(active.context, NO_RECORDERS, body);
}

/** Tells the recorders of an op. */
export function recordOperation(op: Op, inputs: readonly Tensor[], attrs: Attrs, outputs: readonly Tensor[]): void {
  for (const recorder of active.recorders) recorder.record(op, inputs, attrs, outputs);
}

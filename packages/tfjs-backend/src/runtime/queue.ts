// TensorFlow.js calls one kernel at a time, and so would pay a native call and a trip through memory for each. Calls
// wait here until a result is read. By then the program has disposed of its intermediates, and what is left compiles
// into one fused plan.
import { LruCache, bytesPerElement, isPlain, type GraphFunction } from '@tensorloom/core';
import { Call, type Step } from './call.ts';
import { Sequence } from './sequence.ts';
import type { Value } from './value.ts';

const MAX_CALLS = 4096;
/** A loop that reads nothing is cut where its first call comes again, so that its pieces repeat. */
const MIN_CALLS_TO_CUT = 512;
/** Of tensors that were disposed of, and that only waiting calls keep. */
const MAX_KEPT_BYTES = 64 * 2 ** 20;
const MAX_SEQUENCES = 128;
/** Compiling costs many runs, so a sequence must show first that it comes again. */
const RUNS_BEFORE_FUSING = 2;

interface History {
  runs: number;
  fused?: GraphFunction;
}

export class CallQueue {
  private calls: Call[] = [];
  private keptBytes = 0;
  private readonly histories = new LruCache<History>(MAX_SEQUENCES);

  /** The caller holds each result once. */
  add(step: Step, inputs: readonly Value[]): readonly Value[] {
    const { length } = this.calls;
    if (length >= MAX_CALLS || (length >= MIN_CALLS_TO_CUT && step === this.calls[0].step)) this.flush();
    const call = new Call(step, inputs);
    this.calls.push(call);
    return call.results;
  }

  /** Gives up the program's hold on a value. */
  release(value: Value): void {
    value.release();
    const { tensor } = value;
    if (tensor === undefined) return;
    this.keptBytes += tensor.size * (isPlain(tensor.dtype) ? bytesPerElement(tensor.dtype) : 1);
    if (this.keptBytes > MAX_KEPT_BYTES) this.flush();
  }

  /** Runs all that is waiting. */
  flush(): void {
    const calls = this.calls.filter(({ isOver }) => !isOver);
    this.calls = [];
    this.keptBytes = 0;
    if (calls.length > 1 && this.runFused(calls)) return;
    for (const call of calls) call.run();
  }

  private runFused(calls: readonly Call[]): boolean {
    const sequence = new Sequence(calls);
    let history = this.histories.get(sequence.key);
    if (history === undefined) this.histories.set(sequence.key, (history = { runs: 0 }));
    if (history.runs++ < RUNS_BEFORE_FUSING) return false;
    try {
      sequence.runAs((history.fused ??= sequence.trace()));
      return true;
    } catch {
      // Running the calls one by one finds the one at fault, and spares the results that do not depend on it.
      return false;
    }
  }
}

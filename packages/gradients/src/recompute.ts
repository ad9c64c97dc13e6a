import {
  activeRecorders,
  defineOp,
  execute,
  input,
  isPlain,
  mapTensors,
  recordOperation,
  tensorsIn,
  withRecorders,
  withoutRecording,
  type Attrs,
  type Op,
  type PlainDType,
  type Recorder,
  type Tensor,
} from '@tensorloom/core';
import { identity } from '@tensorloom/ops';
import { primitives as prim } from '@tensorloom/ops/internal';
import { attachGradient } from './custom-gradient.ts';
import { registerGradient, type Gradient } from './registry.ts';
import { rules } from './rule-lookup.ts';
import type { Structure } from './sources.ts';
import { Tape, isTrainable } from './tape.ts';

/** An identity that the compiler cannot see through, or it would merge the second computation with the first. */
const Barrier = defineOp('_Barrier', {
  inputs: { x: input.tensor('T') },
  infer: ({ x }) => x.type,
  knownValues: ({ x }) => x.knownValues(),
  expand: ({ x }) =>
    isPlain(x.dtype) ? prim.call('bitcast', [x], { dtype: x.dtype as PlainDType, shape: x.shape }) : x,
  host: ({ x }) => x,
});

registerGradient(Barrier, (_, { gradient }) => ({ x: () => gradient }), { keeps: 'nothing', acceptsSparse: true });

interface Call {
  readonly op: Op;
  readonly attrs: Attrs;
  readonly inputs: readonly number[];
  readonly outputs: readonly number[];
}

/** Lists ops by the ids of their tensors, and holds only what cannot be computed again. */
class Journal implements Recorder {
  private readonly calls: Call[] = [];
  private readonly known = new Set<number>();
  /** What came from outside, and what stateful ops gave. */
  readonly held: Tensor[] = [];

  follows(): boolean {
    return true;
  }

  record(op: Op, inputs: readonly Tensor[], attrs: Attrs, outputs: readonly Tensor[]): void {
    if (outputs.length === 0) return;
    for (const tensor of op.stateful ? [...inputs, ...outputs] : inputs) {
      if (!this.known.has(tensor.id)) this.held.push(tensor.retain());
      this.known.add(tensor.id);
    }
    for (const { id } of outputs) this.known.add(id);
    this.calls.push({ op, attrs, inputs: inputs.map(({ id }) => id), outputs: outputs.map(({ id }) => id) });
  }

  /** Runs the ops again on `held`, which stands for what it holds, and gives the gradient of each of those. */
  differentiate(held: readonly Tensor[], results: readonly number[], upstream: readonly Tensor[]): Gradient[] {
    const sources = held.map((x) => (x.dtype === 'resource' || !isTrainable(x.dtype) ? x : Barrier({ x })));
    const values = new Map(this.held.map(({ id }, index) => [id, sources[index]]));
    const valueOf = (id: number): Tensor => values.get(id) as Tensor;
    const tape = new Tape(rules);
    for (const source of sources) tape.watch(source);
    withRecorders([...activeRecorders(), tape], () => {
      for (const { op, attrs, inputs, outputs } of this.calls) {
        const saved = (): Tensor[] => withoutRecording(() => outputs.map((id) => identity(valueOf(id))));
        const again = op.stateful ? saved() : execute(op, inputs.map(valueOf), attrs);
        if (op.stateful) recordOperation(op, inputs.map(valueOf), attrs, again);
        outputs.forEach((id, index) => values.set(id, again[index]));
      }
    });
    return tape.backward(
      results.map((id, index) => [valueOf(id), upstream[index]]),
      sources,
      false,
    );
  }
}

/**
 * Makes a function that keeps none of its intermediates for the gradient, and computes them again when that is asked
 * for. Its random draws and variable reads are kept, and its assignments are not repeated.
 */
export function recomputeGrad<Args extends unknown[], Result extends Structure<Tensor>>(
  fn: (...args: Args) => Result,
): (...args: Args) => Result {
  return (...args) => {
    const journal = new Journal();
    const result = withRecorders([journal], () => mapTensors(fn(...args), identity));
    const ids = tensorsIn(result).map(({ id }) => id);
    const attached = attachGradient(result, journal.held, (upstream, held) =>
      journal.differentiate(held, ids, upstream),
    );
    for (const tensor of journal.held) tensor.dispose();
    return attached;
  };
}

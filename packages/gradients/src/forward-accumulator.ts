import {
  activeRecorders,
  checkOptions,
  compatibleShapes,
  formatType,
  freeingTemporaries,
  invalidArgument,
  isInexact,
  mapTensors,
  withRecorders,
  type Attrs,
  type Op,
  type Recorder,
  type Tensor,
} from '@tensorloom/core';
import { add, onesLike } from '@tensorloom/ops';
import { recordWith, wantsZeros, type UnconnectedOptions } from './recording.ts';
import { zerosFor, type Gradient } from './registry.ts';
import { rules } from './rule-lookup.ts';
import { sourcesIn, type Gradients, type Structure } from './sources.ts';
import { Tape, isTrainable } from './tape.ts';

/**
 * An op's gradient is linear in the gradients of its outputs, so differentiating it by those gives the Jacobian-vector
 * product. That is why no op needs a forward rule.
 */
function pushForward(
  op: Op,
  inputs: readonly Tensor[],
  attrs: Attrs,
  outputs: readonly Tensor[],
  tangents: ReadonlyMap<number, Tensor>,
): Gradient[] {
  const sources = [...new Map(inputs.filter(({ id }) => tangents.has(id)).map((input) => [input.id, input])).values()];
  const [inner, outer] = [new Tape(rules), new Tape(rules)];
  for (const source of sources) inner.watch(source);
  inner.record(op, inputs, attrs, outputs);
  const dummies = outputs.map((output) =>
    output.dtype === 'variant' ? zerosFor(output) : onesLike(isInexact(output.dtype) ? output : 0),
  );
  for (const dummy of dummies) outer.watch(dummy);
  const gradients = withRecorders([...activeRecorders(), outer], () =>
    inner
      .backward(
        outputs.flatMap((output, index): [Tensor, Tensor][] =>
          dummies[index].dtype === output.dtype ? [[output, dummies[index]]] : [],
        ),
        sources,
        false,
      )
      .map((each) => each?.operand()),
  );
  const seeds = sources.flatMap(({ id }, index): [Tensor, Tensor][] =>
    gradients[index] === undefined ? [] : [[gradients[index], tangents.get(id) as Tensor]],
  );
  return outer.backward(seeds, dummies, false);
}

class TangentRecorder implements Recorder {
  readonly tangents = new Map<number, Tensor>();

  follows({ id }: Tensor): boolean {
    return this.tangents.has(id);
  }

  record(op: Op, inputs: readonly Tensor[], attrs: Attrs, outputs: readonly Tensor[]): void {
    if (!inputs.some((input) => this.follows(input)) || !outputs.some(({ dtype }) => isTrainable(dtype))) return;
    // Only the recorders outside this one see the tangents being computed.
    const outside = activeRecorders().slice(0, activeRecorders().indexOf(this));
    const compute = (): Gradient[] =>
      withRecorders(outside, () => pushForward(op, inputs, attrs, outputs, this.tangents));
    freeingTemporaries(compute, () => []).forEach(
      (tangent, index) => tangent && this.tangents.set(outputs[index].id, tangent),
    );
  }
}

/** Forward-mode differentiation: finds how each result changes as the watched tensors move along their tangents. */
export class ForwardAccumulator {
  private readonly recorder = new TangentRecorder();

  constructor(primals: Structure<Tensor>, tangents: Structure<Tensor>) {
    this.watch(primals, tangents);
  }

  /** Gives each of `primals` a tangent, which adds to any that it has. */
  watch(primals: Structure<Tensor>, tangents: Structure<Tensor>): void {
    const [points, directions] = [primals, tangents].map((each) => sourcesIn(each, 'ForwardAccumulator'));
    if (points.length !== directions.length) {
      throw invalidArgument(
        `there must be a tangent for each of ${points.length} primals, got ${directions.length}.`,
        'ForwardAccumulator',
      );
    }
    points.forEach((primal, index) => {
      const tangent = directions[index];
      if (
        !isTrainable(primal.dtype) ||
        tangent.dtype !== primal.dtype ||
        !compatibleShapes(tangent.staticShape, primal.staticShape)
      ) {
        const got = `${formatType(primal.type)} and ${formatType(tangent.type)}`;
        throw invalidArgument(
          `a primal and its tangent must have one float or complex type, got ${got}.`,
          'ForwardAccumulator',
        );
      }
      const earlier = this.recorder.tangents.get(primal.id);
      this.recorder.tangents.set(primal.id, earlier === undefined ? tangent.retain() : add(earlier, tangent).retain());
    });
  }

  /** Runs `body`, and computes the tangent of each op's outputs as it goes. */
  record<Result>(body: () => Result): Result {
    return recordWith(this.recorder, body, 'ForwardAccumulator.record');
  }

  /** The tangent of each tensor, or null for one that does not depend on a primal. */
  jvp<const Targets extends Structure<Tensor>>(
    targets: Targets,
    options?: UnconnectedOptions,
  ): Gradients<Targets, Tensor | null> {
    const name = 'ForwardAccumulator.jvp';
    const zeroFill = wantsZeros(name, checkOptions(name, options, ['unconnectedGradients']));
    sourcesIn(targets, name);
    const tangentOf = (target: Tensor): Gradient =>
      this.recorder.tangents.get(target.id)?.retain() ?? (zeroFill ? zerosFor(target) : null);
    return mapTensors(targets, tangentOf) as never;
  }

  /** Frees the tangents now. */
  dispose(): void {
    for (const tangent of this.recorder.tangents.values()) tangent.dispose();
    this.recorder.tangents.clear();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

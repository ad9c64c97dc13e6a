import {
  Tensor,
  TensorloomError,
  activeRecorders,
  attributeTo,
  checkOptions,
  compatibleShapes,
  describeValue,
  formatType,
  invalidArgument,
  isFullyKnown,
  leavesOf,
  mapTensors,
  toTensor,
  withRecorders,
  type Recorder,
  type TensorLike,
} from '@tensorloom/core';
import { ones, onesLike } from '@tensorloom/ops';
import { zerosFor } from './registry.ts';
import { rules } from './rule-lookup.ts';
import { sourcesIn, type Gradients, type Structure } from './sources.ts';
import { Tape, isTrainable } from './tape.ts';

export interface TapeOptions {
  /** Allow more than one call of `gradient`. The tape then holds its tensors until it is disposed of or collected. */
  readonly persistent?: boolean;
  /** Watch every trainable variable that is read. True by default. */
  readonly watchAccessedVariables?: boolean;
}

export interface GradientOptions {
  /** The gradient of each target. Ones by default, which gives the gradient of the targets' sum. */
  readonly outputGradients?: Structure<TensorLike | null>;
  /** What a source gets if the targets do not depend on it: null (`'none'`, the default) or zeros. */
  readonly unconnectedGradients?: 'none' | 'zero';
}

function seedOf(target: Tensor, given: TensorLike | null | undefined): Tensor {
  if (given === null || given === undefined) {
    return isFullyKnown(target.staticShape) ? ones(target.shape, { dtype: target.dtype }) : onesLike(target);
  }
  const seed = toTensor(given, target.dtype);
  if (seed.dtype === target.dtype && compatibleShapes(seed.staticShape, target.staticShape)) return seed.retain();
  throw invalidArgument(
    `an output gradient must be ${formatType(target.type)} like its target, got ${formatType(seed.type)}.`,
  );
}

/** Records operations, in order to differentiate them. It works alike eagerly and inside `tf.function`. */
export class GradientTape {
  private readonly tape: Tape;
  private readonly persistent: boolean;
  private spent = false;

  constructor(options?: TapeOptions) {
    const given = checkOptions('GradientTape', options, ['persistent', 'watchAccessedVariables']);
    this.persistent = given.persistent ?? false;
    this.tape = new Tape(rules, given.watchAccessedVariables ?? true);
  }

  /** Runs `body`, and records the ops in it that use a watched tensor. It may be called more than once. */
  record<Result>(body: () => Result): Result {
    this.checkUsable('record');
    const result = withRecorders([...this.others(), this.tape], body);
    if (!(result instanceof Promise)) return result;
    throw invalidArgument('the body must be synchronous, got a promise. Await outside it.', 'GradientTape.record');
  }

  /** Runs `body` without this tape recording it. */
  stopRecording<Result>(body: () => Result): Result {
    return withRecorders(this.others(), body);
  }

  /** Makes the tape follow tensors. Trainable variables are followed without this. */
  watch(tensors: Structure<Tensor>): void {
    for (const tensor of sourcesIn(tensors, 'GradientTape.watch')) {
      if (!isTrainable(tensor.dtype)) {
        throw invalidArgument(
          `the tensor must be float or complex, got ${tensor.dtype}. Cast it first.`,
          'GradientTape.watch',
        );
      }
      this.tape.watch(tensor);
    }
  }

  /** The gradient of `target` by each source, nested as `sources` is. Several targets are summed. */
  gradient<Sources extends Structure<Tensor>>(
    target: Structure<Tensor>,
    sources: Sources,
    options: GradientOptions & { readonly unconnectedGradients: 'zero' },
  ): Gradients<Sources, Tensor>;
  gradient<const Sources extends Structure<Tensor>>(
    target: Structure<Tensor>,
    sources: Sources,
    options?: GradientOptions,
  ): Gradients<Sources, Tensor | null>;
  gradient(target: Structure<Tensor>, sources: Structure<Tensor>, options?: GradientOptions): unknown {
    const name = 'GradientTape.gradient';
    const { outputGradients, unconnectedGradients = 'none' } = checkOptions(name, options, [
      'outputGradients',
      'unconnectedGradients',
    ]);
    if (unconnectedGradients !== 'none' && unconnectedGradients !== 'zero') {
      throw invalidArgument(
        `unconnectedGradients must be 'none' or 'zero', got ${describeValue(unconnectedGradients)}.`,
        name,
      );
    }
    this.checkUsable('gradient');
    const flatSources = sourcesIn(sources, name);
    const seeds = this.seeds(target, outputGradients);
    this.spent = !this.persistent;
    const gradients = this.stopRecording(() => this.tape.backward(seeds, flatSources, this.persistent));
    for (const [, seed] of seeds) seed.dispose();
    let next = 0;
    return mapTensors(
      sources,
      (source) => gradients[next++] ?? (unconnectedGradients === 'zero' ? zerosFor(source) : null),
    );
  }

  /** Forgets all that was recorded and watched, so that the tape can be used again. */
  reset(): void {
    this.tape.clear();
    this.spent = false;
  }

  /** Frees what the tape holds now. */
  dispose(): void {
    this.tape.clear();
    this.spent = true;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private others(): Recorder[] {
    return activeRecorders().filter((recorder) => recorder !== this.tape);
  }

  private seeds(target: Structure<Tensor>, outputGradients: GradientOptions['outputGradients']): [Tensor, Tensor][] {
    try {
      const leaves = sourcesIn(target, 'GradientTape.gradient');
      // A sparse target has integer parts, through which nothing flows.
      const targets = leaves.filter(({ dtype }) => isTrainable(dtype));
      if (targets.length === 0) {
        throw invalidArgument(`the target must be float or complex, got ${leaves[0]?.dtype ?? 'nothing'}.`);
      }
      const given = (
        target instanceof Tensor && !holdsTensors(outputGradients) ? [outputGradients] : leavesOf(outputGradients)
      ) as (TensorLike | null)[];
      if (outputGradients !== undefined && given.length !== targets.length) {
        throw invalidArgument(
          `there must be an output gradient for each of ${targets.length} targets, got ${given.length}.`,
        );
      }
      return targets.map((each, index) => [each, seedOf(each, given[index])]);
    } catch (error) {
      throw attributeTo('GradientTape.gradient', error);
    }
  }

  private checkUsable(method: string): void {
    if (!this.spent) return;
    const reason =
      'a tape gives one gradient, got one that is used up or disposed of. Make it with { persistent: true }.';
    throw new TensorloomError('FailedPrecondition', reason, { op: `GradientTape.${method}` });
  }
}

function holdsTensors(structure: unknown): boolean {
  return leavesOf(structure).some((leaf) => leaf instanceof Tensor);
}

import {
  type Tensor,
  TensorloomError,
  checkOptions,
  formatType,
  invalidArgument,
  mapTensors,
  replaceTensors,
  withRecorders,
  type TensorLike,
} from '@tensorloom/core';
import { jacobiansOf } from './jacobian.ts';
import { recordWith, recordersBesides, wantsZeros, type UnconnectedOptions } from './recording.ts';
import { zerosFor } from './registry.ts';
import { rules } from './rule-lookup.ts';
import { seedsFor } from './seeds.ts';
import { sourcesIn, type Gradients, type Structure } from './sources.ts';
import { Tape, isTrainable } from './tape.ts';

export interface TapeOptions {
  /** Allow more than one call of `gradient`. The tape then holds its tensors until it is disposed of or collected. */
  readonly persistent?: boolean;
  /** Watch every trainable variable that is read. True by default. */
  readonly watchAccessedVariables?: boolean;
}

export interface GradientOptions extends UnconnectedOptions {
  /** The gradient of each target. Ones by default, which gives the gradient of the targets' sum. */
  readonly outputGradients?: Structure<TensorLike | null>;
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
    return recordWith(this.tape, body, 'GradientTape.record');
  }

  /** Runs `body` without this tape recording it. */
  stopRecording<Result>(body: () => Result): Result {
    return withRecorders(recordersBesides(this.tape), body);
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
    const { outputGradients } = checkOptions(name, options, ['outputGradients', 'unconnectedGradients']);
    const zeroFill = wantsZeros(name, options);
    this.checkUsable('gradient');
    const flatSources = sourcesIn(sources, name);
    const seeds = seedsFor(target, outputGradients, name);
    this.spent = !this.persistent;
    const gradients = this.stopRecording(() => this.tape.backward(seeds, flatSources, this.persistent));
    for (const [, seed] of seeds) seed.dispose();
    let next = 0;
    return mapTensors(sources, (source) => gradients[next++] ?? (zeroFill ? zerosFor(source) : null));
  }

  /** The derivative of each element of `target` by each element of each source: `[...target.shape, ...source.shape]`. */
  jacobian<const Sources extends Structure<Tensor>>(
    target: Tensor,
    sources: Sources,
    options?: UnconnectedOptions,
  ): Gradients<Sources, Tensor | null> {
    return this.rowByRow('jacobian', target, sources, 0, options) as never;
  }

  /** As `jacobian`, where example `i` of the target depends only on example `i` of the source: `[batch, ...ys, ...xs]`. */
  batchJacobian(target: Tensor, source: Tensor, options?: UnconnectedOptions): Tensor | null {
    if (target.rank === 0 || source.rank === 0 || target.shape[0] !== source.shape[0]) {
      const got = `${formatType(target.type)} and ${formatType(source.type)}`;
      throw invalidArgument(
        `the target and source must share their first dimension, got ${got}.`,
        'GradientTape.batchJacobian',
      );
    }
    return this.rowByRow('batchJacobian', target, source, 1, options) as Tensor | null;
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

  private rowByRow(
    method: string,
    target: Tensor,
    sources: Structure<Tensor>,
    batchDims: number,
    options: UnconnectedOptions | undefined,
  ): unknown {
    const name = `GradientTape.${method}`;
    const zeroFill = wantsZeros(name, checkOptions(name, options, ['unconnectedGradients']));
    this.checkUsable(method);
    const flatSources = sourcesIn(sources, name);
    const jacobians = this.stopRecording(() =>
      jacobiansOf(this.tape, target, flatSources, { batchDims, zeroFill, name }),
    );
    if (!this.persistent) this.dispose();
    return replaceTensors(sources, jacobians);
  }

  private checkUsable(method: string): void {
    if (!this.spent) return;
    const reason =
      'a tape gives one gradient, got one that is used up or disposed of. Make it with { persistent: true }.';
    throw new TensorloomError('FailedPrecondition', reason, { op: `GradientTape.${method}` });
  }
}

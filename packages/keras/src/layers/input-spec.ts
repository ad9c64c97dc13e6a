import { Tensor, UNKNOWN_DIM, describeValue, formatShape, invalidArgument, normalizeAxis } from '@tensorloom/core';
import type { Shape } from '@tensorloom/core';

/** What a layer with one input asks of it. */
export interface InputSpec {
  readonly rank?: number;
  readonly minRank?: number;
  /** The extent that an axis must have, by axis. */
  readonly axes?: Readonly<Record<number, number>>;
  /** What to do about a wrong rank, as a sentence. */
  readonly remedy?: string;
}

export function checkInput({ rank, minRank = 0, axes = {}, remedy }: InputSpec, input: unknown): void {
  if (!(input instanceof Tensor)) throw invalidArgument(`the input must be one tensor, got ${describeValue(input)}.`);
  const { shape } = input;
  if (shape.length < minRank || shape.length !== (rank ?? shape.length)) {
    const rule = `the input must have rank ${rank ?? `${minRank} or more`}, got ${formatShape(shape)}.`;
    throw invalidArgument(`${rule} ${remedy ?? 'Its first axis is the batch.'}`);
  }
  for (const [axis, extent] of Object.entries(axes)) {
    const given = shape.at(Number(axis));
    if (given === extent || given === UNKNOWN_DIM) continue;
    throw invalidArgument(
      `axis ${axis} of the input must be ${extent}, as when the layer was built, got ${formatShape(shape)}. ` +
        'Reshape the input, or use a new layer.',
    );
  }
}

/** The extent of an axis that decides the shape of a weight. */
export function knownExtent(shape: Shape, axis: number): number {
  const extent = shape[normalizeAxis(axis, shape.length)];
  if (extent !== UNKNOWN_DIM) return extent;
  throw invalidArgument(`axis ${axis} of the input must be known, got ${formatShape(shape)}. Give it in keras.input.`);
}

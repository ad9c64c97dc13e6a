import {
  POSITIVE_COUNT,
  UNKNOWN_DIM,
  checked,
  describeValue,
  formatShape,
  invalidArgument,
  oneOrListOf,
} from '@tensorloom/core';
import type { Shape, Tensor, Variable } from '@tensorloom/core';
import { einsum } from '@tensorloom/ops';
import { activationName, toActivation, type ActivationFunction } from '../activations/identifier.ts';
import type { Config } from '../config.ts';
import { VarianceScaling } from '../initializers/variance-scaling.ts';
import { Layer } from './layer.ts';
import type { ProjectionOptions } from './projection.ts';
import { inDType } from './tensors.ts';
import { WeightRecipes } from './weight-recipes.ts';

export type EinsumDenseOptions = Omit<ProjectionOptions, 'useBias'> & {
  /** The letters of the output's axes along which the bias varies. By default there is no bias. */
  readonly biasAxes?: string;
};

export const DENSE_INITIALIZERS = { kernel: 'glorot_uniform', bias: 'zeros' };

/** An ellipsis stands on the same side of the input and the output, or nowhere. */
const EQUATION = /^(?<left>(?:\.{3})?)(?<input>[a-z]+)(?<right>(?:\.{3})?),(?<kernel>[a-z]+)->\1(?<output>[a-z]+)\3$/i;

const EXTENT = {
  wording: 'a positive integer or null',
  holds: (dim: unknown) => dim === null || POSITIVE_COUNT.holds(dim),
};

type Terms = Readonly<Record<'left' | 'input' | 'right' | 'kernel' | 'output', string>>;

/** `activation(einsum(equation, x, kernel) + bias)`. `outputShape` leaves out the batch and any ellipsis. */
export class EinsumDense extends Layer {
  static readonly positional = ['equation', 'outputShape'];

  readonly equation: string;
  readonly outputShape: readonly (number | null)[];
  readonly biasAxes: string | undefined;
  readonly activation: ActivationFunction;
  /** Made when the layer is built. */
  kernel!: Variable;
  bias: Variable | undefined;
  readonly #terms: Terms;
  readonly #recipes: WeightRecipes<'kernel' | 'bias'>;

  constructor(equation: string, outputShape: number | readonly (number | null)[], options: EinsumDenseOptions = {}) {
    super(options, ['activation', 'biasAxes', ...WeightRecipes.optionNames(DENSE_INITIALIZERS)]);
    const terms = EQUATION.exec(equation)?.groups as Terms | undefined;
    if (terms === undefined || (terms.left && terms.right)) {
      const rule = "the equation must be like 'ab,bc->ac', '...b,bc->...c' or 'ab...,bc->ac...'";
      throw invalidArgument(`${rule}, got ${describeValue(equation)}.`, this.label);
    }
    this.equation = equation;
    this.outputShape = [checked(this.label, 'outputShape', outputShape, oneOrListOf(EXTENT))].flat();
    this.biasAxes = options.biasAxes ?? undefined;
    if ([...(this.biasAxes ?? '')].some((letter) => !terms.output.includes(letter))) {
      throw invalidArgument(`biasAxes must be letters of '${terms.output}', got '${this.biasAxes}'.`, this.label);
    }
    this.activation = toActivation(options.activation, this.label);
    this.#terms = terms;
    this.#recipes = new WeightRecipes(this.label, options, DENSE_INITIALIZERS);
    this.inputSpec = terms.left || terms.right ? { minRank: terms.input.length } : { rank: terms.input.length };
  }

  override build(inputShape: Shape): void {
    const { input, right, kernel, output } = this.#terms;
    const extents = this.extentsByLetter(inputShape);
    const extentOf = (letter: string): number => {
      const extent = extents.get(letter) ?? UNKNOWN_DIM;
      if (extent !== UNKNOWN_DIM) return extent;
      throw invalidArgument(`the extent of '${letter}' must be known, got the input ${formatShape(inputShape)}.`);
    };
    const recipe = this.#recipes.of('kernel');
    const axes = (ofOutput: boolean): number[] =>
      [...kernel].flatMap((letter, axis) => (output.includes(letter) === ofOutput ? [axis] : []));
    const { initializer: given } = recipe;
    const initializer = given instanceof VarianceScaling ? given.withDefaultAxes(axes(false), axes(true)) : given;
    this.kernel = this.addWeight('kernel', [...kernel].map(extentOf), { ...recipe, initializer });

    const { biasAxes } = this;
    if (!biasAxes) return;
    const letters = [...output].slice([...output].findIndex((letter) => biasAxes.includes(letter)));
    const trailing = right ? inputShape.slice(input.length).map(() => 1) : [];
    const biasShape = [...letters.map((letter) => (biasAxes.includes(letter) ? extentOf(letter) : 1)), ...trailing];
    this.bias = this.addWeight('bias', biasShape, this.#recipes.of('bias'));
  }

  override getConfig(): Config {
    const { equation, outputShape, biasAxes } = this;
    const own = { equation, outputShape, biasAxes, activation: activationName(this.activation) };
    return { ...super.getConfig(), ...own, ...this.#recipes.getConfig() };
  }

  protected call(x: Tensor): Tensor {
    const product = einsum(this.equation, inDType(x, this.dtype), this.read(this.kernel));
    return this.activation(this.bias === undefined ? product : product.add(this.read(this.bias)));
  }

  private extentsByLetter(inputShape: Shape): Map<string, number> {
    const { left, input, output } = this.#terms;
    const elided = left ? inputShape.length - input.length : 0;
    const extents = new Map([...input].map((letter, axis) => [letter, inputShape[elided + axis]]));
    const described = elided > 0 ? output : output.slice(1);
    if (described.length !== this.outputShape.length) {
      throw invalidArgument(
        `outputShape must have an extent for each of '${described}', got ${describeValue(this.outputShape)}.`,
      );
    }
    this.outputShape.forEach((extent, axis) => {
      if (extent === null) return;
      const known = extents.get(described[axis]) ?? UNKNOWN_DIM;
      if (known !== UNKNOWN_DIM && known !== extent) {
        throw invalidArgument(
          `'${described[axis]}' must have one extent, got ${known} in the input and ${extent} in outputShape.`,
        );
      }
      extents.set(described[axis], extent);
    });
    return extents;
  }
}

import { FLAG, POSITIVE_COUNT, PROPER_FRACTION, WHOLE, checked, withDefaults, type Defaults } from '@tensorloom/core';
import type { Shape, Tensor, Variable } from '@tensorloom/core';
import { concat, matmul, nn, onesLike, where } from '@tensorloom/ops';
import { activationName, toActivation } from '../../activations/identifier.ts';
import type { ActivationFunction, ActivationIdentifier } from '../../activations/identifier.ts';
import type { Config } from '../../config.ts';
import { withTrailingAxes } from '../axes.ts';
import { knownExtent } from '../input-spec.ts';
import type { LayerOptions } from '../layer.ts';
import { inDType } from '../tensors.ts';
import { WeightRecipes, type RecipeOptions } from '../weight-recipes.ts';
import type { WeightOptions } from '../weight.ts';
import { RecurrentCell, type CellCallOptions, type CellOutputs, type RunOptions } from './cell.ts';
import { recurrence, termValue, type RecurrenceRule, type Term, type TermValue } from './recurrence.ts';

interface Settings {
  /** True by default. */
  readonly useBias: boolean;
  /** The part of the inputs that training drops, the same at every step. 0 by default. */
  readonly dropout: number;
  /** As `dropout`, for the state. */
  readonly recurrentDropout: number;
  readonly seed: number | undefined;
}

/** The kernel starts as 'glorot_uniform' by default, the recurrent kernel as 'orthogonal', and the bias as 'zeros'. */
export type CellOptions = LayerOptions &
  Partial<Settings> &
  RecipeOptions<keyof typeof INITIALIZERS> & {
    /** 'tanh' by default. */
    readonly activation?: ActivationIdentifier | null;
  };

const INITIALIZERS = { kernel: 'glorot_uniform', recurrent: 'orthogonal', bias: 'zeros' };

const DEFAULTS: Defaults<Settings> = {
  useBias: [true, FLAG],
  dropout: [0, PROPER_FRACTION],
  recurrentDropout: [0, PROPER_FRACTION],
  seed: [undefined, WHOLE],
};

type Product = (x: Tensor, kernel: Tensor) => Tensor;

/** A product whose kernel holds some gates side by side. `keeps` has a dropout mask for all of them, or for each. */
function gatedProduct(product: Product, x: Tensor, kernel: Tensor, keeps: readonly Tensor[] = []): Tensor {
  if (keeps.length <= 1) return product(keeps.length === 0 ? x : x.multiply(keeps[0]), kernel);
  const gates = kernel.split(keeps.length, { axis: -1 }).map((own, gate) => product(x.multiply(keeps[gate]), own));
  return concat(gates, -1);
}

/** The gates from `first` on, and before `end`. */
export type GateRange = readonly [first: number, end: number];

/** The parts that a cell makes its terms of. */
export interface TermParts {
  /** The input's product for some gates, at every step. */
  projected(gates: GateRange): Tensor;
  recurrent(gates: GateRange): Pick<Term, 'kernel' | 'keeps'>;
}

/** What the built-in cells share: a kernel for the input and one for the state, each with `units` columns a gate. */
export abstract class GatedCell extends RecurrentCell {
  static readonly positional: readonly string[] = ['units'];

  readonly units: number;
  readonly activation: ActivationFunction;
  /** Made when the cell is built. */
  kernel!: Variable;
  recurrentKernel!: Variable;
  bias: Variable | undefined;
  protected readonly settings: Settings;
  protected abstract readonly gates: number;
  readonly #recipes: WeightRecipes<keyof typeof INITIALIZERS>;
  readonly #options: CellOptions;
  readonly #rule: RecurrenceRule = {
    advance: (states, term) => this.advance(states, term),
    multiply: (x, kernel, keeps) => gatedProduct((...operands) => this.stateProduct(...operands), x, kernel, keeps),
  };
  readonly #overTime = recurrence(this.#rule);

  protected constructor(units: number, options: CellOptions, optionNames: readonly string[] = []) {
    super(options, [
      'activation',
      ...Object.keys(DEFAULTS),
      ...optionNames,
      ...WeightRecipes.optionNames(INITIALIZERS),
    ]);
    const [sizeName] = new.target.positional;
    this.units = checked(this.label, sizeName, units, POSITIVE_COUNT);
    this.activation = this.toActivation(options.activation, 'tanh');
    this.settings = withDefaults(this.label, options, DEFAULTS);
    this.#recipes = new WeightRecipes(this.label, options, INITIALIZERS);
    this.#options = options;
    this.inputSpec = { rank: 2 };
  }

  override build(inputShape: Shape): void {
    const [features, width] = [knownExtent(inputShape, -1), this.units * this.gates];
    const kernelShape = (inputs: number): Shape => [...this.window(), inputs, width];
    this.kernel = this.addWeight('kernel', kernelShape(features), this.#recipes.of('kernel'));
    this.recurrentKernel = this.addWeight('recurrent_kernel', kernelShape(this.units), this.#recipes.of('recurrent'));
    if (this.settings.useBias) this.bias = this.makeBias(width, this.#recipes.of('bias'));
    this.inputSpec = { ...this.inputSpec, axes: { [-1]: features } };
  }

  override getConfig(): Config {
    const own = { units: this.units, activation: activationName(this.activation), ...this.settings };
    return { ...super.getConfig(), ...own, ...this.#recipes.getConfig() };
  }

  /** @internal */
  override run(sequence: Tensor, initial: readonly Tensor[], { mask, training, allSteps }: RunOptions): CellOutputs {
    const terms = this.termsOf(sequence, () => sequence.get(0), initial[0], training);
    const { states, history = states[0] } = this.#overTime({ terms, initial, mask }, allSteps);
    if (mask === undefined) return [history, states];
    const begun = allSteps ? mask.cast('int32').cumsum().greater(0) : mask.reduceAny({ axis: 0 });
    return [where(withTrailingAxes(begun, history.rank), history, 0), states];
  }

  /** @internal */
  override copy(): RecurrentCell {
    const Cell = this.constructor as new (...args: unknown[]) => RecurrentCell;
    return new Cell(...this.positionalArguments(), this.#options);
  }

  /** @internal */
  positionalArguments(): unknown[] {
    return [this.units];
  }

  protected call(x: Tensor, { states: given, training }: CellCallOptions): CellOutputs {
    const states = this.statesFor(x, given);
    const terms = this.termsOf(x, () => x, states[0], training);
    const next = this.advance(states, (index, operand) =>
      termValue(this.#rule, terms[index], terms[index].input, operand),
    );
    return [next[0], next];
  }

  /** As in `RecurrenceRule`. The first state is the output. */
  protected abstract advance(states: readonly Tensor[], term: TermValue): Tensor[];

  /** By default one term, for all the gates. */
  protected terms({ projected, recurrent }: TermParts): Term[] {
    const input = projected([0, this.gates]);
    return [{ input: this.bias ? input.add(this.read(this.bias)) : input, ...recurrent([0, this.gates]) }];
  }

  protected makeBias(width: number, recipe: WeightOptions): Variable {
    return this.addWeight('bias', [width], recipe);
  }

  /** The axes of a kernel before its inputs and outputs. */
  protected window(): Shape {
    return [];
  }

  protected inputProduct(x: Tensor, kernel: Tensor): Tensor {
    return matmul(x, kernel);
  }

  protected stateProduct(x: Tensor, kernel: Tensor): Tensor {
    return matmul(x, kernel);
  }

  /** As in Keras, each gate drops its own inputs only if the state is dropped too. */
  protected dropsEachGate(): boolean {
    return this.settings.recurrentDropout > 0;
  }

  protected columns(x: Tensor, [first, end]: GateRange): Tensor {
    return end - first === this.gates ? x : x.get('...', `${first * this.units}:${end * this.units}`);
  }

  protected toActivation(given: ActivationIdentifier | null | undefined, fallback: string): ActivationFunction {
    return toActivation(given === null ? 'linear' : (given ?? fallback), this.label);
  }

  private termsOf(input: Tensor, oneStep: () => Tensor, state: Tensor, training: boolean | undefined): Term[] {
    const { dropout, recurrentDropout, seed } = this.settings;
    const draw = (like: () => Tensor, rate: number): Tensor[] => {
      const count = !training || rate === 0 ? 0 : this.dropsEachGate() ? this.gates : 1;
      return Array.from({ length: count }, () => nn.dropout(onesLike(like(), { dtype: this.dtype }), rate, { seed }));
    };
    const [inputKeeps, stateKeeps] = [draw(oneStep, dropout), draw(() => state, recurrentDropout)];
    const keepsFor = (keeps: Tensor[], gates: GateRange): Tensor[] =>
      keeps.length > 1 ? keeps.slice(...gates) : keeps;
    const [kernel, recurrentKernel] = [this.kernel, this.recurrentKernel].map((weight) => this.read(weight.value()));
    const [x, product] = [inDType(input, this.dtype), this.inputProduct.bind(this)];
    return this.terms({
      projected: (gates) => gatedProduct(product, x, this.columns(kernel, gates), keepsFor(inputKeeps, gates)),
      recurrent: (gates) => ({ kernel: this.columns(recurrentKernel, gates), keeps: keepsFor(stateKeeps, gates) }),
    });
  }
}

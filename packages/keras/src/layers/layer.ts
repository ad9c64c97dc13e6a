import {
  FLAG,
  GraphFunction,
  Tensor,
  TensorloomError,
  Variable,
  attributeTo,
  checkSharedOptions,
  checked,
  describeValue,
  eagerly,
  invalidArgument,
  isFloat,
  leavesOf,
  mapTensors,
  replaceTensors,
  tensorsIn,
  type DType,
  type Shape,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import { shape as shapeOf } from '@tensorloom/ops';
import { serialize, type Config } from '../config.ts';
import { snakeCase, uniqueName } from '../names.ts';
import { dtypesOf, globalPolicy, type Policy } from '../policy.ts';
import { toRegularizer, type RegularizerIdentifier } from '../regularizers/identifier.ts';
import type { Regularizer } from '../regularizers/regularizer.ts';
import { inCallScope } from './call-scope.ts';
import { checkInput, type InputSpec } from './input-spec.ts';
import { KerasTensor, LayerCall } from './keras-tensor.ts';
import { maskOf, masksOf, withMask, withMasks, type Masks } from './masks.ts';
import { inDType, shapesOf, type Shapes, type Tensors } from './tensors.ts';
import { Weight, assignAll, type WeightOptions } from './weight.ts';

export interface LayerOptions {
  /** By default the class's name in snake case, numbered to be unique. */
  readonly name?: string;
  /** True by default. */
  readonly trainable?: boolean;
  /** Of its weights and arithmetic. By default the global policy, which starts as float32. */
  readonly dtype?: Policy;
  /** A penalty on its outputs. */
  readonly activityRegularizer?: RegularizerIdentifier;
}

export interface CallOptions {
  /** By default, as for the layer that this one is called in, and otherwise false. */
  readonly training?: boolean;
  /** Which steps of the inputs are real. By default, the masks that the inputs carry. With null, all count. */
  readonly mask?: Masks | null;
}

/** The files that a layer keeps in a `.keras` archive, by name. */
export type Assets = Readonly<Record<string, Uint8Array>>;

export type AnyLayer = Layer<Tensors, Tensors>;

/** Errors that name a layer already, which is the innermost. */
const attributed = new WeakSet<TensorloomError>();

/**
 * A computation with weights. A subclass makes its weights in `build` and computes in `call`. Layers and variables in
 * its properties, or in arrays and objects there, count as its own.
 */
export abstract class Layer<Inputs extends Tensors = Tensor, Outputs extends Tensors = Tensor> {
  readonly name: string;
  readonly policy: Policy;
  /** Of its arithmetic and outputs. */
  readonly dtype: DType;
  /** Of its weights. */
  readonly variableDType: DType;
  readonly activityRegularizer: Regularizer | undefined;
  /** Whether the mask of its input holds for its output too. */
  supportsMasking = false;
  /** Checked on every call. */
  protected inputSpec: InputSpec | undefined;
  /** Whether float inputs are cast to the layer's dtype. */
  protected autocast = true;
  /** The options that `call` reads beside `training` and `mask`. Any other is refused. */
  protected callOptionNames: readonly string[] = [];

  // The # keeps these out of the properties that are searched for layers and variables.
  readonly #trainableWeights: Variable[] = [];
  readonly #fixedWeights: Variable[] = [];
  readonly #calls: LayerCall[] = [];
  #callLosses: Tensor[] = [];
  #round: object | undefined;
  #trainable: boolean;
  #inputTypes: Tensors | undefined;
  #built = false;

  /** `optionNames` are the subclass's own. */
  constructor(options?: LayerOptions, optionNames: readonly string[] = []) {
    const op = new.target.name;
    const given = checkSharedOptions(op, options, ['name', 'trainable', 'dtype', 'activityRegularizer'], optionNames);
    const { name, trainable = true, dtype = globalPolicy() } = given;
    this.name = name ?? uniqueName(snakeCase(op) || 'layer');
    this.policy = dtype;
    ({ compute: this.dtype, variable: this.variableDType } = dtypesOf(op, dtype));
    this.activityRegularizer = toRegularizer(given.activityRegularizer, op);
    this.#trainable = checked(op, 'trainable', trainable, FLAG);

    // Whoever calls a subclass's build, it runs once, and outside any trace or tape.
    const build = this.build.bind(this);
    this.build = (inputShape) => {
      if (!this.#built) this.naming(() => eagerly(() => build(inputShape)));
      this.#built = true;
    };
  }

  /** Makes the weights. The first `apply` calls it. */
  build(_inputShape: Shapes): void {
    // A layer need have no weights.
  }

  /** The computation. Use `apply`, which builds the layer and checks the inputs first. */
  protected abstract call(inputs: Inputs, options: CallOptions): Outputs;

  /** For a layer of one output whose shape tracing `call` cannot tell. */
  computeOutputShape?(inputShape: Shapes): Shape;

  /** The masks of the outputs, from those of the inputs. */
  computeMask(_inputs: Inputs, mask: Masks): Masks {
    return this.supportsMasking ? mask : undefined;
  }

  /** Computes the outputs. Given Keras tensors, it adds a step to a functional model instead. */
  apply(inputs: Inputs, options?: CallOptions): Outputs {
    return this.naming(() => {
      const given = checkSharedOptions(this.label, options, ['training', 'mask'], this.callOptionNames);
      this.accept(inputs);
      const symbolic = tensorsIn([inputs, given]).some((tensor) => tensor instanceof KerasTensor);
      return symbolic ? this.connect(inputs, given) : this.compute(inputs, given);
    });
  }

  get built(): boolean {
    return this.#built;
  }

  /** False freezes this layer and those in it. */
  get trainable(): boolean {
    return this.#trainable;
  }

  set trainable(trainable: boolean) {
    checked(this.label, 'trainable', trainable, FLAG);
    for (const layer of this.flattenLayers()) {
      layer.#trainable = trainable;
      for (const weight of layer.#trainableWeights) weight.trainable = trainable;
    }
  }

  /** Its own weights, the trainable ones first, and then those of each layer in it. */
  get weights(): Variable[] {
    return [...new Set(this.flattenLayers().flatMap((layer) => layer.ownWeights()))];
  }

  get trainableWeights(): Variable[] {
    const unfrozen = this.#trainable ? this.flattenLayers().filter((layer) => layer.#trainable) : [];
    return [...new Set(unfrozen.flatMap((layer) => layer.ownWeights()))].filter(({ trainable }) => trainable);
  }

  get nonTrainableWeights(): Variable[] {
    const trainable = new Set(this.trainableWeights);
    return this.weights.filter((weight) => !trainable.has(weight));
  }

  /** The same as `trainableWeights`. */
  get trainableVariables(): Variable[] {
    return this.trainableWeights;
  }

  /** The penalties of its regularizers and of the layers in it, and what their last call gave to `addLoss`. */
  get losses(): Tensor[] {
    const called = this.flattenLayers().filter((layer) => layer.#round === this.#round);
    const penalties = this.trainableWeights.flatMap((weight) =>
      weight instanceof Weight ? (weight.regularizer?.apply(weight) ?? []) : [],
    );
    return [...called.flatMap((layer) => layer.#callLosses), ...penalties];
  }

  /** What the layer gave when it was first applied to Keras tensors. */
  get output(): Outputs {
    if (this.#calls.length > 0) return this.#calls[0].outputs as Outputs;
    const reason = 'the layer must have been applied to a keras.input to have an output, got one that was not.';
    throw new TensorloomError('FailedPrecondition', reason, { op: this.label });
  }

  /** The number of values in all its weights. */
  countParams(): number {
    return this.weights.reduce((count, { size }) => count + size, 0);
  }

  /** The values of `weights` now. Training does not change them. */
  getWeights(): Tensor[] {
    return this.weights.map((weight) => weight.value());
  }

  /** Assigns to each of `weights`, or to none if any value does not fit. */
  setWeights(values: readonly TensorLike[]): void {
    assignAll(this.weights, values, this.label, this.#built ? '' : ' Build the layer first.');
  }

  getConfig(): Config {
    const { name, policy, activityRegularizer } = this;
    const penalty = activityRegularizer && { activityRegularizer: serialize(activityRegularizer) };
    return { name, trainable: this.#trainable, dtype: policy, ...penalty };
  }

  /** What a file stores for this layer, apart from the layers in it. By default, its own weights. */
  saveOwnVariables(): Tensor[] {
    return this.ownWeights();
  }

  loadOwnVariables(values: readonly Tensor[]): void {
    assignAll(this.ownWeights(), values, this.label);
  }

  /** What a file calls those variables, if it does not number them. */
  storedNames?(): readonly string[];

  saveAssets?(): Assets;

  loadAssets?(assets: Assets): void;

  /** Its own weights, and any other variables that carry over from one step to the next. A backup holds these. */
  stateVariables(): Variable[] {
    return this.ownWeights();
  }

  /** @internal Keras tensors like its first inputs. */
  get inputTypes(): Tensors | undefined {
    return this.#inputTypes;
  }

  /** @internal Freezes it, and leaves the flags of the layers in it. */
  freezeAlone(): void {
    this.#trainable = false;
  }

  /** @internal */
  takesCallOption(name: string): boolean {
    return this.callOptionNames.includes(name);
  }

  /** @internal This layer and all within it, each once and parents first. */
  flattenLayers(): AnyLayer[] {
    const found = new Set<AnyLayer>();
    const visit = (layer: AnyLayer): void => {
      if (found.has(layer)) return;
      found.add(layer);
      layer.sublayers().forEach(visit);
    };
    visit(this);
    return [...found];
  }

  /** @internal The values of its properties, with arrays and objects opened. */
  members(): unknown[] {
    return leavesOf(Object.values(this));
  }

  /** @internal How errors name it. */
  get label(): string {
    return `${this.constructor.name} '${this.name}'`;
  }

  /** Makes a variable that belongs to this layer. */
  protected addWeight(name: string, shape: Shape, options?: WeightOptions): Variable {
    const weight = new Weight(`${this.name}/${name}`, shape, this.variableDType, options);
    (weight.trainable ? this.#trainableWeights : this.#fixedWeights).push(weight);
    weight.trainable &&= this.#trainable;
    return weight;
  }

  /** A weight in the dtype of the layer's arithmetic, which differs from its own under mixed precision. */
  protected read(weight: Tensor): Tensor {
    return inDType(weight, this.dtype);
  }

  /** In `call`: adds the sum of `loss` to what training lowers. */
  protected addLoss(loss: Tensor): void {
    this.#callLosses.push(loss.reduceSum());
  }

  /** The layers directly in this one, in the order of their weights. */
  protected sublayers(): AnyLayer[] {
    return [...new Set(this.members().filter((member) => member instanceof Layer))];
  }

  /** @internal */
  ownWeights(): Variable[] {
    const held = this.members().filter((member) => member instanceof Variable);
    return [...new Set([...this.#trainableWeights, ...this.#fixedWeights, ...held])];
  }

  private accept(inputs: Inputs): void {
    const leaves = leavesOf(inputs);
    if (leaves.length === 0 || !leaves.every((leaf) => leaf instanceof Tensor)) {
      throw invalidArgument(`the inputs must be tensors, got ${describeValue(inputs)}. Use tf.constant.`);
    }
    if (this.inputSpec !== undefined) checkInput(this.inputSpec, inputs);
    this.#inputTypes ??= new LayerCall(this, [], {}, (like) => mapTensors(inputs, ({ type }) => like(type))).outputs;
    if (this.#built) return;
    this.build(shapesOf(inputs));
    if (!this.#trainable) this.trainable = false;
  }

  private compute(inputs: Inputs, options: CallOptions): Outputs {
    const casts = this.autocast && isFloat(this.dtype);
    const cast = (x: Tensor): Tensor => (casts && isFloat(x.dtype) ? inDType(x, this.dtype) : x);
    return inCallScope(options.training, ({ training, round }) => {
      if (round !== this.#round) [this.#round, this.#callLosses] = [round, []];
      const given = mapTensors(withMasks(inputs, options.mask ?? undefined), cast);
      const mask = options.mask ?? masksOf(given);
      const outputs =
        options.mask === null
          ? this.call(
              mapTensors(given, (x) => withMask(x, undefined)),
              { ...options, training, mask: undefined },
            )
          : this.call(given, { ...options, training, mask });
      this.penalize(outputs);
      return tensorsIn(outputs).every(maskOf) ? outputs : withMasks(outputs, this.computeMask(given, mask));
    });
  }

  /** As in Keras, the penalty is for the mean sample. */
  private penalize(outputs: Outputs): void {
    if (this.activityRegularizer === undefined) return;
    for (const output of tensorsIn(outputs)) {
      const wide = inDType(output, this.variableDType);
      const samples = output.rank === 0 ? 1 : shapeOf(output).get(0).cast(wide.dtype);
      this.addLoss(this.activityRegularizer.apply(wide).divide(samples));
    }
  }

  private connect(inputs: Inputs, options: CallOptions): Outputs {
    const call = new LayerCall(this, inputs, options, (output) => this.describeOutputs(inputs, options, output));
    this.#calls.push(call);
    return call.outputs as Outputs;
  }

  private describeOutputs(inputs: Inputs, options: CallOptions, output: (type: TensorType) => Tensor): Tensors {
    if (this.computeOutputShape !== undefined) {
      return output({ dtype: this.dtype, shape: this.computeOutputShape(shapesOf(inputs)) });
    }
    const args = [inputs, options] as const;
    let outputs: Tensors = [];
    const traceCall = (parameters: readonly Tensor[]): Tensor[] => {
      outputs = this.compute(...replaceTensors(args, parameters));
      return tensorsIn(outputs);
    };
    const types = tensorsIn(args).map(({ type }) => type);
    GraphFunction.trace(types, traceCall);
    return mapTensors(outputs, ({ type }) => output(type));
  }

  /** Puts the layer's name on any error from `body`. */
  protected naming<Result>(body: () => Result): Result {
    try {
      return body();
    } catch (error) {
      if (!(error instanceof TensorloomError) || attributed.has(error)) throw error;
      attributed.add(error);
      const own = error.op === undefined || error.op === this.label;
      throw attributeTo(own ? this.label : `${error.op} in ${this.label}`, error);
    }
  }
}

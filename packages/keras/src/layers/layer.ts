import {
  FLAG,
  FLOAT,
  GraphFunction,
  Tensor,
  TensorloomError,
  Variable,
  attributeTo,
  checkOptions,
  checkSharedOptions,
  checked,
  describeValue,
  eagerly,
  formatShape,
  invalidArgument,
  isFloat,
  leavesOf,
  mapTensors,
  oneOf,
  replaceTensors,
  sameShape,
  tensorsIn,
  toTensor,
  type DType,
  type Shape,
  type TensorLike,
  type TensorType,
} from '@tensorloom/core';
import type { Config } from '../config.ts';
import { toInitializer, type InitializerIdentifier } from '../initializers/identifier.ts';
import { snakeCase, uniqueName } from '../names.ts';
import { checkInput, type InputSpec } from './input-spec.ts';
import { KerasTensor, LayerCall } from './keras-tensor.ts';
import { inDType, shapesOf, type Shapes, type Tensors } from './tensors.ts';

export interface LayerOptions {
  /** By default the class's name in snake case, numbered to be unique. */
  readonly name?: string;
  /** True by default. */
  readonly trainable?: boolean;
  /** Of its weights and arithmetic. float32 by default. */
  readonly dtype?: DType;
}

export interface CallOptions {
  /** By default, as for the layer that this one is called in, and otherwise false. */
  readonly training?: boolean;
}

export interface WeightOptions {
  /** By default 'glorot_uniform' for floats and 'zeros' for the rest. */
  readonly initializer?: InitializerIdentifier;
  /** True by default. */
  readonly trainable?: boolean;
  /** By default the layer's. */
  readonly dtype?: DType;
}

export type AnyLayer = Layer<Tensors, Tensors>;

/** The `training` of the innermost `call` that is running. */
let enclosingTraining = false;

/** Errors that name a layer already, which is the innermost. */
const attributed = new WeakSet<TensorloomError>();

/**
 * A computation with weights. A subclass makes its weights in `build` and computes in `call`. Layers and variables in
 * its properties, or in arrays and objects there, count as its own.
 */
export abstract class Layer<Inputs extends Tensors = Tensor, Outputs extends Tensors = Tensor> {
  readonly name: string;
  readonly dtype: DType;
  /** Checked on every call. */
  protected inputSpec: InputSpec | undefined;
  /** Whether float inputs are cast to the layer's dtype. */
  protected autocast = true;
  /** The options that `call` reads beside `training`. Any other is refused. */
  protected callOptionNames: readonly string[] = [];

  // The # keeps these out of the properties that are searched for layers and variables.
  readonly #trainableWeights: Variable[] = [];
  readonly #fixedWeights: Variable[] = [];
  readonly #calls: LayerCall[] = [];
  #trainable: boolean;
  #built = false;

  /** `optionNames` are the subclass's own. */
  constructor(options?: LayerOptions, optionNames: readonly string[] = []) {
    const op = new.target.name;
    const given = checkSharedOptions(op, options, ['name', 'trainable', 'dtype'], optionNames);
    const { name, trainable = true, dtype = 'float32' } = given;
    this.name = name ?? uniqueName(snakeCase(op) || 'layer');
    this.dtype = checked(op, 'dtype', dtype, oneOf(...FLOAT));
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

  /** Computes the outputs. Given Keras tensors, it adds a step to a functional model instead. */
  apply(inputs: Inputs, options?: CallOptions): Outputs {
    return this.naming(() => {
      const given = checkSharedOptions(this.label, options, ['training'], this.callOptionNames);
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
    const { weights } = this;
    if (!Array.isArray(values) || values.length !== weights.length) {
      const got = Array.isArray(values) ? values.length : describeValue(values);
      const remedy = this.#built ? '' : ' Build the layer first.';
      throw invalidArgument(`setWeights takes ${weights.length} values, got ${got}.${remedy}`, this.label);
    }
    const tensors = weights.map(({ name, dtype, shape }, index) => {
      const value = toTensor(values[index], dtype);
      if (sameShape(value.shape, shape)) return inDType(value, dtype);
      const rule = `value ${index}, for '${name}', must have shape ${formatShape(shape)}`;
      throw invalidArgument(`${rule}, got ${formatShape(value.shape)}.`, this.label);
    });
    weights.forEach((weight, index) => weight.assign(tensors[index]));
  }

  getConfig(): Config {
    return { name: this.name, trainable: this.#trainable, dtype: this.dtype };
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
    const given = checkOptions('addWeight', options, ['initializer', 'trainable', 'dtype']);
    const { dtype = this.dtype, trainable = true } = given;
    const initializer = toInitializer(given.initializer ?? (isFloat(dtype) ? 'glorot_uniform' : 'zeros'), 'addWeight');
    const weight = new Variable(() => initializer.apply(shape, { dtype }), {
      name: `${this.name}/${name}`,
      trainable: trainable && this.#trainable,
    });
    (trainable ? this.#trainableWeights : this.#fixedWeights).push(weight);
    return weight;
  }

  /** The layers directly in this one, in the order of their weights. */
  protected sublayers(): AnyLayer[] {
    return [...new Set(this.members().filter((member) => member instanceof Layer))];
  }

  private ownWeights(): Variable[] {
    const held = this.members().filter((member) => member instanceof Variable);
    return [...this.#trainableWeights, ...this.#fixedWeights, ...held];
  }

  private accept(inputs: Inputs): void {
    const leaves = leavesOf(inputs);
    if (leaves.length === 0 || !leaves.every((leaf) => leaf instanceof Tensor)) {
      throw invalidArgument(`the inputs must be tensors, got ${describeValue(inputs)}. Use tf.constant.`);
    }
    if (this.inputSpec !== undefined) checkInput(this.inputSpec, inputs);
    if (this.#built) return;
    this.build(shapesOf(inputs));
    if (!this.#trainable) this.trainable = false;
  }

  private compute(inputs: Inputs, options: CallOptions): Outputs {
    const cast = (x: Tensor): Tensor => (this.autocast && isFloat(x.dtype) ? inDType(x, this.dtype) : x);
    const outer = enclosingTraining;
    const training = options.training ?? outer;
    enclosingTraining = training;
    try {
      return this.call(mapTensors(inputs, cast), { ...options, training });
    } finally {
      enclosingTraining = outer;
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
  private naming<Result>(body: () => Result): Result {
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

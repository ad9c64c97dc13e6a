import {
  Variable,
  activeReplica,
  alikeOnReplicas,
  attributeTo,
  checkSharedOptions,
  checked,
  constant,
  eagerly,
  oneOf,
  toTensor,
  withDefaults,
  type Defaults,
} from '@tensorloom/core';
import type { DType, Shape, Tensor, TensorLike } from '@tensorloom/core';
import type { Config } from '../config.ts';
import { inDType } from '../layers/tensors.ts';
import { denseLabels } from '../losses/labels.ts';
import { leadingWeights } from '../losses/weighting.ts';
import { snakeCase } from '../names.ts';

export interface MetricOptions {
  /** Its key in the logs. By default the class's name in snake case. */
  readonly name?: string;
  /** Of its state. float32 by default. For an integer dtype the state is float64, which counts as exactly. */
  readonly dtype?: DType;
}

/** State that is summed over replicas. What a replica assigns counts as a change, since all started from one value. */
class Accumulator extends Variable {
  override assign(value: TensorLike): this {
    if (!activeReplica.value?.aggregates(this)) return super.assign(value);
    return this.assignAdd(toTensor(value, this.dtype).subtract(this));
  }
}

/** A figure that is gathered over batches. Its state is variables, so updating it can be part of a traced step. */
export abstract class Metric {
  /** Where Keras's name is not the class's in snake case. */
  protected static readonly defaultName: string | undefined;

  readonly name: string;
  readonly dtype: DType;
  readonly variables: Variable[] = [];
  /** Which way the figure goes as a model gets better, if that is known. */
  readonly direction: 'up' | 'down' | undefined;

  /** `optionNames` are the subclass's own. */
  constructor(options?: MetricOptions, optionNames: readonly string[] = []) {
    const op = new.target.name;
    const { name, dtype } = checkSharedOptions(op, options, ['name', 'dtype'], optionNames);
    this.name = name ?? new.target.defaultName ?? snakeCase(op);
    this.dtype = checked(op, 'dtype', dtype ?? 'float32', oneOf('float32', 'float64', 'int32', 'int64'));
  }

  /** Takes in a batch. A model gives the labels, the predictions and any sample weights. */
  abstract updateState(...batch: (TensorLike | undefined)[]): void;

  /** The figure for all batches since the last reset. */
  abstract result(): Tensor;

  resetState(): void {
    for (const variable of this.variables) {
      using zeros = constant(0, { shape: variable.shape, dtype: variable.dtype });
      alikeOnReplicas(() => variable.assign(zeros));
    }
  }

  getConfig(): Config {
    return { name: this.name, dtype: this.dtype };
  }

  protected get stateDType(): DType {
    return this.dtype === 'float32' ? 'float32' : 'float64';
  }

  /** Makes a variable that starts from zero, and that `resetState` returns there. */
  protected addVariable(name: string, shape: Shape = []): Variable {
    const options = { name: `${this.name}/${name}`, trainable: false, aggregation: 'sum' } as const;
    const variable = eagerly(() => new Accumulator(constant(0, { shape, dtype: this.stateDType }), options));
    this.variables.push(variable);
    return variable;
  }

  /** Puts the metric's name on any error from `body`. */
  protected naming(body: () => void): void {
    try {
      body();
    } catch (error) {
      throw attributeTo(`metric '${this.name}'`, error);
    }
  }
}

/** A score of predictions against labels, whose arguments and options are described by one table. */
export abstract class Score<Settings extends object> extends Metric {
  override readonly direction: 'up' | 'down' | undefined = 'up';
  protected readonly settings: Settings;

  /** `required` holds the positional arguments. */
  protected constructor(
    options: (MetricOptions & Partial<Settings>) | undefined,
    defaults: Defaults<Settings>,
    required: Partial<Settings> = {},
  ) {
    super(
      options,
      Object.keys(defaults).filter((name) => !(name in required)),
    );
    this.settings = withDefaults(new.target.name, { ...options } as Partial<Settings>, defaults, required);
  }

  updateState(labels: TensorLike, predictions: TensorLike, sampleWeight?: TensorLike): void {
    this.naming(() => {
      const [wanted, got] = this.paired(toTensor(labels), toTensor(predictions));
      const weights = sampleWeight === undefined ? undefined : leadingWeights(sampleWeight, got, this.stateDType);
      this.accumulate(wanted, got, weights);
    });
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.settings };
  }

  /** Labels and predictions of one shape. */
  protected paired(labels: Tensor, predictions: Tensor): [Tensor, Tensor] {
    const got = inDType(predictions, this.stateDType);
    return [denseLabels(labels, got), got];
  }

  protected abstract accumulate(labels: Tensor, predictions: Tensor, weights: Tensor | undefined): void;
}

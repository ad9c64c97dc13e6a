import {
  FLAG,
  FRACTION,
  NON_NEGATIVE,
  POSITIVE,
  POSITIVE_COUNT,
  Tensor,
  TensorloomError,
  Variable,
  activeReplica,
  alikeOnReplicas,
  checkSharedOptions,
  checked,
  constant,
  invalidArgument,
  tracedFunction,
  withoutRecording,
  type Shape,
  withDefaults,
  type Defaults,
} from '@tensorloom/core';
import { clipByGlobalNorm, clipByNorm, cond, where, zerosLike } from '@tensorloom/ops';
import { serialize, type Config } from '../config.ts';
import { inDType } from '../layers/tensors.ts';
import { Weight } from '../layers/weight.ts';
import { checkPairs, type Gradients } from './pairs.ts';
import { LearningRateSchedule } from './schedules.ts';

interface SharedSettings {
  /** Each update first shrinks every variable by this times the learning rate. */
  readonly weightDecay: number | undefined;
  /** The greatest norm of each gradient. */
  readonly clipnorm: number | undefined;
  /** The greatest norm of all the gradients together. */
  readonly globalClipnorm: number | undefined;
  /** The greatest magnitude of each element of a gradient. */
  readonly clipvalue: number | undefined;
  /** Update only on every so many calls, by the mean of their gradients. */
  readonly gradientAccumulationSteps: number | undefined;
  /** Keep a moving average of each variable, which takes its place at the end of `fit`. */
  readonly useEma: boolean;
  /** 0.99 by default. */
  readonly emaMomentum: number;
  /** Also put the averages in place after every so many updates. */
  readonly emaOverwriteFrequency: number | undefined;
  /** What `scaleLoss` multiplies by, and `apply` divides the gradients by. */
  readonly lossScaleFactor: number | undefined;
}

export interface OptimizerOptions extends Partial<SharedSettings> {
  readonly learningRate?: number | LearningRateSchedule;
  readonly name?: string;
}

const SHARED: Defaults<SharedSettings> = {
  weightDecay: [undefined, NON_NEGATIVE],
  clipnorm: [undefined, POSITIVE],
  globalClipnorm: [undefined, POSITIVE],
  clipvalue: [undefined, POSITIVE],
  gradientAccumulationSteps: [undefined, POSITIVE_COUNT],
  useEma: [false, FLAG],
  emaMomentum: [0.99, FRACTION],
  emaOverwriteFrequency: [undefined, POSITIVE_COUNT],
  lossScaleFactor: [undefined, POSITIVE],
};
const CLIPS = ['clipnorm', 'globalClipnorm', 'clipvalue'] as const;

function averageOverReplicas(gradients: Gradients): Gradients {
  const averages = activeReplica.value?.average(gradients.filter((gradient) => gradient !== null));
  return averages === undefined ? gradients : gradients.map((gradient) => gradient && (averages.shift() as Tensor));
}

/** What all variables share in one update, in the dtype of each. */
export interface Update {
  readonly learningRate: Tensor;
  /** The number of this update, from 1. */
  readonly step: Tensor;
}

/** Moves variables against their gradients. A subclass makes its state in `addSlots` and one update in `updateStep`. */
export abstract class Optimizer<Own extends object = object> {
  readonly name: string;
  /** How many times `apply` has been called. */
  readonly iterations: Variable;
  /** All its state, in Keras's order. */
  readonly variables: Variable[];
  protected readonly settings: SharedSettings & Own;
  private readonly rate: Variable | LearningRateSchedule;
  private readonly slots = new Map<Variable, Map<string, Variable>>();
  private readonly undecayed: (Variable | string)[] = [];
  /** Traced, so that an eager update is one fused plan too. */
  private readonly update = tracedFunction(this.updateAll.bind(this));

  /** `own` describes the subclass's options. */
  constructor(defaultLearningRate: number, options?: OptimizerOptions & Partial<Own>, own = {} as Defaults<Own>) {
    const op = new.target.name;
    const defaults = { ...SHARED, ...own } as Defaults<SharedSettings & Own>;
    const given = checkSharedOptions(op, options, ['learningRate', 'name'], Object.keys(defaults));
    this.settings = withDefaults(op, given as Partial<SharedSettings & Own>, defaults);
    const clips = CLIPS.filter((name) => this.settings[name] !== undefined);
    if (clips.length > 1) throw invalidArgument(`gradients may be clipped in one way, got ${clips.join(' and ')}.`, op);

    const { learningRate = defaultLearningRate } = given;
    this.name = given.name ?? op.toLowerCase();
    this.variables = [];
    this.iterations = this.addVariable('iteration', constant(0, { dtype: 'int32' }));
    this.rate =
      learningRate instanceof LearningRateSchedule
        ? learningRate
        : this.addVariable('learning_rate', constant(checked(op, 'learningRate', learningRate, NON_NEGATIVE)));
  }

  /** Assign to it at any time: nothing is traced again. An optimizer with a schedule has none. */
  get learningRate(): Variable {
    if (this.rate instanceof Variable) return this.rate;
    const reason =
      'the learning rate must be a number to be changed, got a schedule. Read it with currentLearningRate().';
    throw new TensorloomError('FailedPrecondition', reason, { op: this.constructor.name });
  }

  /** What the next update will use. */
  currentLearningRate(): Tensor {
    return this.rate instanceof Variable ? this.rate.value() : this.rate.at(this.iterations);
  }

  /** Spares these variables from `weightDecay`, and those whose names contain one of these strings. */
  excludeFromWeightDecay(variables: readonly (Variable | string)[]): void {
    if (this.slots.size > 0) {
      const reason = 'variables must be excluded before the first update, got a later call.';
      throw new TensorloomError('FailedPrecondition', reason, { op: this.constructor.name });
    }
    this.undecayed.push(...variables);
  }

  /** Makes the state for any of `variables` that has none. `apply` calls it. */
  build(variables: readonly Variable[]): void {
    const fresh = [...new Set(variables)].filter((variable) => !this.slots.has(variable));
    if (fresh.length === 0) return;
    for (const variable of fresh) this.slots.set(variable, new Map());
    if (this.settings.useEma) this.addEach(fresh, 'average');
    if (this.settings.gradientAccumulationSteps) this.addEach(fresh, 'gradient_accumulator');
    this.addSlots(fresh);
  }

  /**
   * Updates each variable by the gradient at its position. One whose gradient is null stays as it is. In a replica, the
   * gradients are first averaged over all of them.
   */
  apply(gradients: Gradients, variables: readonly Variable[]): void {
    checkPairs(`${this.constructor.name}.apply`, gradients, variables);
    this.build(variables);
    withoutRecording(() => {
      const averaged = averageOverReplicas(gradients);
      alikeOnReplicas(() => this.update(averaged, variables));
    });
  }

  /** The loss to differentiate. Scaling it up keeps small float16 gradients from rounding to zero. */
  scaleLoss(loss: Tensor): Tensor {
    const { lossScaleFactor } = this.settings;
    return lossScaleFactor === undefined ? loss : loss.multiply(lossScaleFactor);
  }

  /** With `useEma`, replaces each variable by its average. `fit` calls it. */
  finalizeVariableValues(): void {
    if (!this.settings.useEma || this.iterations.item() === 0) return;
    for (const variable of this.slots.keys()) variable.assign(this.slot(variable, 'average'));
  }

  getConfig(): Config {
    const learningRate = this.rate instanceof Variable ? this.rate.item() : serialize(this.rate);
    return { name: this.name, learningRate, ...(this.settings as object) };
  }

  /** Calls `addEach` or `addSlot` for the state that these variables need. */
  protected abstract addSlots(variables: readonly Variable[]): void;

  protected abstract updateStep(gradient: Tensor, variable: Variable, update: Update): void;

  /** Called once in each update, before any `updateStep`. */
  protected beginUpdate?(step: Tensor): void;

  protected addVariable(name: string, initial: Tensor): Variable {
    const variable = new Variable(initial, { name: `${this.name}/${name}`, trainable: false });
    initial.dispose();
    this.variables.push(variable);
    return variable;
  }

  /** Makes state for `variable`: by default zeros of its shape. */
  protected addSlot(variable: Variable, name: string, value = 0, shape: Shape = variable.shape): void {
    const slot = this.addVariable(`${variable.name}/${name}`, constant(value, { shape, dtype: variable.dtype }));
    this.slots.get(variable)?.set(name, slot);
  }

  /** Makes these slots for the first variable, then for the second, and so on. */
  protected addEach(variables: readonly Variable[], ...names: string[]): void {
    for (const variable of variables) for (const name of names) this.addSlot(variable, name);
  }

  protected slot(variable: Variable, name: string): Variable {
    return this.slots.get(variable)?.get(name) as Variable;
  }

  /** Moves a slot towards `value`, keeping `decay` of what it was, and gives it. */
  protected average(variable: Variable, name: string, value: Tensor, decay: number | Tensor): Tensor {
    const slot = this.slot(variable, name);
    const gain = typeof decay === 'number' ? 1 - decay : decay.negative().add(1);
    return slot.assignAdd(value.subtract(slot).multiply(gain)).value();
  }

  /** The traced body of `apply`. */
  protected updateAll(all: Gradients, candidates: readonly Variable[]): void {
    const { gradientAccumulationSteps: calls = 1, useEma, lossScaleFactor } = this.settings;
    const gradients = all
      .filter((gradient) => gradient !== null)
      .map((gradient) => (lossScaleFactor === undefined ? gradient : gradient.divide(lossScaleFactor)));
    const variables = candidates.filter((_, index) => all[index] !== null);
    const done = this.iterations.floordiv(calls);
    if (calls === 1) this.descend(gradients, variables, done.add(1));
    else this.accumulate(gradients, variables, done.add(1), calls);
    if (useEma) this.updateAverages(done);
    this.iterations.assignAdd(1);
  }

  private accumulate(gradients: readonly Tensor[], variables: readonly Variable[], step: Tensor, calls: number): void {
    const sums = variables.map((variable, index) =>
      this.slot(variable, 'gradient_accumulator').assignAdd(gradients[index]),
    );
    const flush = (): void => {
      this.descend(
        sums.map((sum) => sum.divide(calls)),
        variables,
        step,
      );
      for (const sum of sums) sum.assign(zerosLike(sum));
    };
    cond(this.iterations.add(1).mod(calls).equal(0), flush, () => undefined);
  }

  private descend(gradients: readonly Tensor[], variables: readonly Variable[], count: Tensor): void {
    const [learningRate, step] = [this.currentLearningRate(), count.cast('float32')];
    const { weightDecay } = this.settings;
    this.beginUpdate?.(step);
    this.clipped(gradients).forEach((gradient, index) => {
      const variable = variables[index];
      const update = { learningRate: inDType(learningRate, variable.dtype), step: inDType(step, variable.dtype) };
      const spared = this.undecayed.some((each) =>
        typeof each === 'string' ? variable.name.includes(each) : each === variable,
      );
      if (weightDecay && !spared) variable.assignSub(variable.multiply(update.learningRate.multiply(weightDecay)));
      this.updateStep(gradient, variable, update);
      if (variable instanceof Weight && variable.constraint) variable.assign(variable.constraint.apply(variable));
    });
  }

  private clipped(gradients: readonly Tensor[]): readonly Tensor[] {
    const { clipnorm, globalClipnorm, clipvalue } = this.settings;
    if (clipnorm !== undefined) return gradients.map((gradient) => clipByNorm(gradient, clipnorm));
    if (globalClipnorm !== undefined) return clipByGlobalNorm(gradients, globalClipnorm).clipped;
    return clipvalue === undefined
      ? gradients
      : gradients.map((gradient) => gradient.clipByValue(-clipvalue, clipvalue));
  }

  /** `done` counts the updates before this call. The first one starts each average. */
  private updateAverages(done: Tensor): void {
    const { emaMomentum, emaOverwriteFrequency } = this.settings;
    for (const variable of this.slots.keys()) {
      const average = this.average(
        variable,
        'average',
        variable,
        done.greater(0).cast(variable.dtype).multiply(emaMomentum),
      );
      if (emaOverwriteFrequency)
        variable.assign(where(done.add(1).mod(emaOverwriteFrequency).equal(0), average, variable));
    }
  }
}

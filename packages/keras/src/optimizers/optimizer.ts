import {
  NON_NEGATIVE,
  Tensor,
  Variable,
  checkSharedOptions,
  checked,
  compatibleShapes,
  constant,
  describeValue,
  formatType,
  invalidArgument,
  tracedFunction,
  withoutRecording,
} from '@tensorloom/core';
import type { Config } from '../config.ts';
import { inDType } from '../layers/tensors.ts';

export interface OptimizerOptions {
  readonly learningRate?: number;
  readonly name?: string;
}

type Gradients = readonly (Tensor | null)[];

/** Moves variables against their gradients. A subclass makes its state in `addSlots` and one update in `updateStep`. */
export abstract class Optimizer {
  readonly name: string;
  /** How many updates it has made. */
  readonly iterations: Variable;
  /** Assign to it at any time: nothing is traced again. */
  readonly learningRate: Variable;
  /** All its state, in Keras's order. */
  readonly variables: Variable[];
  private readonly slots = new Map<Variable, Map<string, Variable>>();
  /** Traced, so that an eager update is one fused plan too. */
  private readonly update = tracedFunction(this.updateAll.bind(this));

  /** `optionNames` are the subclass's own. */
  constructor(defaultLearningRate: number, options?: OptimizerOptions, optionNames: readonly string[] = []) {
    const op = new.target.name;
    const given = checkSharedOptions(op, options, ['learningRate', 'name'], optionNames);
    const rate = checked(op, 'learningRate', given.learningRate ?? defaultLearningRate, NON_NEGATIVE);
    this.name = given.name ?? op.toLowerCase();
    this.iterations = new Variable(0, { dtype: 'int32', name: `${this.name}/iteration`, trainable: false });
    this.learningRate = new Variable(rate, { name: `${this.name}/learning_rate`, trainable: false });
    this.variables = [this.iterations, this.learningRate];
  }

  /** Makes the state for any of `variables` that has none. `apply` calls it. */
  build(variables: readonly Variable[]): void {
    const fresh = [...new Set(variables)].filter((variable) => !this.slots.has(variable));
    for (const variable of fresh) this.slots.set(variable, new Map());
    this.addSlots(fresh);
  }

  /** Updates each variable by the gradient at its position. One whose gradient is null stays as it is. */
  apply(gradients: Gradients, variables: readonly Variable[]): void {
    this.checkPairs(gradients, variables);
    this.build(variables);
    withoutRecording(() => this.update(gradients, variables));
  }

  getConfig(): Config {
    return { name: this.name, learningRate: this.learningRate.item() };
  }

  /** Calls `addSlot` for the state that each of these variables needs. */
  protected abstract addSlots(variables: readonly Variable[]): void;

  protected abstract updateStep(gradient: Tensor, variable: Variable, stepSize: Tensor): void;

  /** The float32 factor that all variables share in this update. */
  protected stepSize(): Tensor {
    return this.learningRate.value();
  }

  /** Makes state of the shape of `variable`, starting from zero. */
  protected addSlot(variable: Variable, name: string): void {
    using zeros = constant(0, { shape: variable.shape, dtype: variable.dtype });
    const slot = new Variable(zeros, { name: `${this.name}/${variable.name}/${name}`, trainable: false });
    this.slots.get(variable)?.set(name, slot);
    this.variables.push(slot);
  }

  protected slot(variable: Variable, name: string): Variable {
    return this.slots.get(variable)?.get(name) as Variable;
  }

  private updateAll(gradients: Gradients, variables: readonly Variable[]): void {
    const stepSize = this.stepSize();
    variables.forEach((variable, index) => {
      const gradient = gradients[index];
      if (gradient !== null) this.updateStep(gradient, variable, inDType(stepSize, variable.dtype));
    });
    this.iterations.assignAdd(1);
  }

  private checkPairs(gradients: Gradients, variables: readonly Variable[]): void {
    const refuse = (reason: string): never => {
      throw invalidArgument(reason, `${this.constructor.name}.apply`);
    };
    const count = (list: unknown): string => (Array.isArray(list) ? String(list.length) : describeValue(list));
    if (!Array.isArray(gradients) || !Array.isArray(variables) || gradients.length !== variables.length) {
      refuse(`gradients and variables must be lists of one length, got ${count(gradients)} and ${count(variables)}.`);
    }
    variables.forEach((variable: unknown, index) => {
      if (!(variable instanceof Variable)) return refuse(`each variable must be one, got ${describeValue(variable)}.`);
      const gradient: unknown = gradients[index];
      if (gradient === null) return;
      const rule = `the gradient of '${variable.name}' must be ${formatType(variable.type)} or null`;
      if (!(gradient instanceof Tensor)) return refuse(`${rule}, got ${describeValue(gradient)}.`);
      if (gradient.dtype === variable.dtype && compatibleShapes(gradient.staticShape, variable.staticShape)) return;
      refuse(`${rule}, got ${formatType(gradient.type)}. Keep both lists in one order.`);
    });
    if (gradients.length > 0 && gradients.every((gradient) => gradient === null)) {
      refuse('some variable must have a gradient, got only nulls. Compute the loss from them, inside the tape.');
    }
  }
}

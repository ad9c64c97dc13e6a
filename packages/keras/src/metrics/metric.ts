import { Variable, checkSharedOptions, constant, type Shape, type Tensor, type TensorLike } from '@tensorloom/core';
import type { Config } from '../config.ts';
import { snakeCase } from '../names.ts';

export interface MetricOptions {
  /** Its key in the logs. By default the class's name in snake case. */
  readonly name?: string;
}

/** A figure that is gathered over batches. Its state is variables, so updating it can be part of a traced step. */
export abstract class Metric {
  readonly name: string;
  readonly variables: Variable[] = [];

  /** `optionNames` are the subclass's own. */
  constructor(options?: MetricOptions, optionNames: readonly string[] = []) {
    const op = new.target.name;
    this.name = checkSharedOptions(op, options, ['name'], optionNames).name ?? snakeCase(op);
  }

  /** Takes in a batch. A model gives the labels and the predictions. */
  abstract updateState(...batch: TensorLike[]): void;

  /** The figure for all batches since the last reset. */
  abstract result(): Tensor;

  resetState(): void {
    for (const variable of this.variables) {
      using zeros = constant(0, { shape: variable.shape });
      variable.assign(zeros);
    }
  }

  getConfig(): Config {
    return { name: this.name };
  }

  /** Makes a float32 variable that starts from zero, and that `resetState` returns there. */
  protected addVariable(name: string, shape: Shape = []): Variable {
    const variable = new Variable(constant(0, { shape }), { name: `${this.name}/${name}`, trainable: false });
    this.variables.push(variable);
    return variable;
  }
}

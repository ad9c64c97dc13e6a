import { POSITIVE, POSITIVE_COUNT, checkOptions, constant, type Tensor, type Variable } from '@tensorloom/core';
import { cond, math, where } from '@tensorloom/ops';
import { serialize, type Config } from '../config.ts';
import { inDType } from '../layers/tensors.ts';
import { Optimizer } from './optimizer.ts';
import type { Gradients } from './pairs.ts';

interface Scaling {
  /** 32,768 by default. */
  readonly initialScale: number;
  /** After so many good steps in a row, the scale doubles. 2,000 by default. */
  readonly dynamicGrowthSteps: number;
}

/** Finds the largest loss scale that float16 bears: a step whose gradients overflow is skipped, and halves it. */
export class LossScaleOptimizer extends Optimizer<Scaling> {
  static readonly positional = ['innerOptimizer'];
  override readonly iterations: Variable;
  readonly dynamicScale: Variable;
  private readonly goodSteps: Variable;

  constructor(
    readonly innerOptimizer: Optimizer,
    options?: Partial<Scaling> & { readonly name?: string },
  ) {
    const given = checkOptions('LossScaleOptimizer', options, ['initialScale', 'dynamicGrowthSteps', 'name']);
    super(0, given, { initialScale: [2 ** 15, POSITIVE], dynamicGrowthSteps: [2000, POSITIVE_COUNT] });
    this.iterations = innerOptimizer.iterations;
    this.goodSteps = this.addVariable('step_counter', constant(0, { dtype: 'int32' }));
    this.dynamicScale = this.addVariable('dynamic_scale', constant(this.settings.initialScale));
  }

  override get learningRate(): Variable {
    return this.innerOptimizer.learningRate;
  }

  override currentLearningRate(): Tensor {
    return this.innerOptimizer.currentLearningRate();
  }

  override scaleLoss(loss: Tensor): Tensor {
    return loss.multiply(inDType(this.dynamicScale, loss.dtype));
  }

  override finalizeVariableValues(): void {
    this.innerOptimizer.finalizeVariableValues();
  }

  override getConfig(): Config {
    const { initialScale, dynamicGrowthSteps } = this.settings;
    return { name: this.name, innerOptimizer: serialize(this.innerOptimizer), initialScale, dynamicGrowthSteps };
  }

  protected addSlots(variables: readonly Variable[]): void {
    this.innerOptimizer.build(variables);
    this.variables.push(...this.innerOptimizer.variables.filter((variable) => !this.variables.includes(variable)));
  }

  protected updateStep(): void {
    // The inner optimizer makes the updates.
  }

  protected override updateAll(scaled: Gradients, variables: readonly Variable[]): void {
    const { dynamicScale, goodSteps } = this;
    const finite = scaled
      .flatMap((gradient) => (gradient === null ? [] : [math.isFinite(gradient).reduceAll()]))
      .reduce((all, each) => all.logicalAnd(each));
    const gradients = scaled.map((gradient) => gradient && gradient.divide(inDType(dynamicScale, gradient.dtype)));
    cond(
      finite,
      () => this.innerOptimizer.apply(gradients, variables),
      () => undefined,
    );
    const run = where(finite, goodSteps.add(1), 0);
    const grows = run.equal(this.settings.dynamicGrowthSteps);
    dynamicScale.assign(dynamicScale.multiply(where(finite, where(grows, 2, 1), 0.5)));
    goodSteps.assign(where(grows, 0, run));
  }
}

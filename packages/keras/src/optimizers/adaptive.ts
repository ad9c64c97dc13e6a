// Optimizers that divide by the gradients' past squares. Each has a learning rate of 0.001 by default.
import { FLAG, FRACTION, NON_NEGATIVE, POSITIVE, type Rule, type Tensor, type Variable } from '@tensorloom/core';
import { divide, subtract } from '@tensorloom/ops';
import { Optimizer, type OptimizerOptions, type Update } from './optimizer.ts';

const NON_POSITIVE: Rule = { wording: 'a number up to 0', holds: (value) => typeof value === 'number' && value <= 0 };

interface Decaying {
  /** The decay of the mean squared gradient: by default 0.9 for RMSprop, and 0.95 for Adadelta. */
  readonly rho: number;
  /** 1e-7 by default. */
  readonly epsilon: number;
}

interface RMSpropSettings extends Decaying {
  /** 0 by default. */
  readonly momentum: number;
  /** Divide by the gradient's variance, and not by its mean square. */
  readonly centered: boolean;
}

/** Divides each element's gradient by the root of its running mean square. */
export class RMSprop extends Optimizer<RMSpropSettings> {
  constructor(options?: OptimizerOptions & Partial<RMSpropSettings>) {
    super(0.001, options, {
      rho: [0.9, FRACTION],
      epsilon: [1e-7, NON_NEGATIVE],
      momentum: [0, FRACTION],
      centered: [false, FLAG],
    });
  }

  protected addSlots(variables: readonly Variable[]): void {
    this.addEach(variables, 'velocity');
    if (this.settings.momentum > 0) this.addEach(variables, 'momentum');
    if (this.settings.centered) this.addEach(variables, 'average_gradient');
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate }: Update): void {
    const { rho, epsilon, momentum, centered } = this.settings;
    let spread = this.average(variable, 'velocity', gradient.square(), rho);
    // Rounding can take the variance of a steady gradient below zero.
    if (centered)
      spread = spread.subtract(this.average(variable, 'average_gradient', gradient, rho).square()).maximum(0);
    const descent = gradient.multiply(learningRate).divide(spread.add(epsilon).sqrt());
    if (momentum === 0) return void variable.assignSub(descent);
    const slot = this.slot(variable, 'momentum');
    variable.assignSub(slot.assign(slot.multiply(momentum).add(descent)));
  }
}

/** As RMSprop, and scaled by the root mean square of its own past steps. */
export class Adadelta extends Optimizer<Decaying> {
  constructor(options?: OptimizerOptions & Partial<Decaying>) {
    super(0.001, options, { rho: [0.95, FRACTION], epsilon: [1e-7, NON_NEGATIVE] });
  }

  protected addSlots(variables: readonly Variable[]): void {
    this.addEach(variables, 'accumulated_grad', 'accumulated_delta_var');
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate }: Update): void {
    const { rho, epsilon } = this.settings;
    const ofGradients = this.average(variable, 'accumulated_grad', gradient.square(), rho).add(epsilon);
    const ofSteps = this.slot(variable, 'accumulated_delta_var').add(epsilon);
    const descent = gradient.multiply(ofSteps.divide(ofGradients).sqrt());
    this.average(variable, 'accumulated_delta_var', descent.square(), rho);
    variable.assignSub(descent.multiply(learningRate));
  }
}

interface AdagradSettings {
  /** What the sum of squares starts from. 0.1 by default. */
  readonly initialAccumulatorValue: number;
  /** 1e-7 by default. */
  readonly epsilon: number;
}

/** Divides each element's gradient by the root of the sum of all its squares so far. */
export class Adagrad extends Optimizer<AdagradSettings> {
  constructor(options?: OptimizerOptions & Partial<AdagradSettings>) {
    super(0.001, options, { initialAccumulatorValue: [0.1, NON_NEGATIVE], epsilon: [1e-7, NON_NEGATIVE] });
  }

  protected addSlots(variables: readonly Variable[]): void {
    for (const variable of variables) this.addSlot(variable, 'accumulator', this.settings.initialAccumulatorValue);
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate }: Update): void {
    const squares = this.slot(variable, 'accumulator').assignAdd(gradient.square());
    variable.assignSub(gradient.multiply(learningRate).divide(squares.add(this.settings.epsilon).sqrt()));
  }
}

interface FtrlSettings extends Omit<AdagradSettings, 'epsilon'> {
  /** The power of the sum of squares that scales the learning rate. -0.5 by default. */
  readonly learningRatePower: number;
  readonly l1RegularizationStrength: number;
  readonly l2RegularizationStrength: number;
  readonly l2ShrinkageRegularizationStrength: number;
  readonly beta: number;
}

/** Follow the regularised leader, whose L1 term sets weights to exactly zero. The strengths and `beta` are 0 by default. */
export class Ftrl extends Optimizer<FtrlSettings> {
  constructor(options?: OptimizerOptions & Partial<FtrlSettings>) {
    super(0.001, options, {
      learningRatePower: [-0.5, NON_POSITIVE],
      initialAccumulatorValue: [0.1, NON_NEGATIVE],
      l1RegularizationStrength: [0, NON_NEGATIVE],
      l2RegularizationStrength: [0, NON_NEGATIVE],
      l2ShrinkageRegularizationStrength: [0, NON_NEGATIVE],
      beta: [0, NON_NEGATIVE],
    });
  }

  protected addSlots(variables: readonly Variable[]): void {
    for (const variable of variables) {
      this.addSlot(variable, 'accumulator', this.settings.initialAccumulatorValue);
      this.addSlot(variable, 'linear');
    }
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate }: Update): void {
    const { learningRatePower, beta, l1RegularizationStrength: l1, l2RegularizationStrength: l2 } = this.settings;
    const squares = this.slot(variable, 'accumulator');
    const curvature = (): Tensor => squares.pow(-learningRatePower).divide(learningRate);
    const before = curvature();
    squares.assignAdd(gradient.square());
    const after = curvature();
    const pull = subtract(2 * this.settings.l2ShrinkageRegularizationStrength, after.subtract(before));
    const linear = this.slot(variable, 'linear').assignAdd(gradient.add(variable.multiply(pull)));
    const quadratic = after.add(divide(beta, learningRate)).add(2 * l2);
    variable.assign(linear.clipByValue(-l1, l1).subtract(linear).divide(quadratic));
  }
}

interface AdafactorSettings {
  /** The mean square's decay at step `t` is `1 - t ** beta2Decay`. -0.8 by default. */
  readonly beta2Decay: number;
  /** Added to each squared gradient. 1e-30 by default. */
  readonly epsilon1: number;
  /** The least scale of a variable. 0.001 by default. */
  readonly epsilon2: number;
  /** The greatest root mean square of an update. 1 by default. */
  readonly clipThreshold: number;
}

const rootMeanSquare = (x: Tensor): Tensor => x.square().reduceMean().sqrt();

/** Estimates a matrix's mean squares from those of its rows and columns, and steps in proportion to the variable. */
export class Adafactor extends Optimizer<AdafactorSettings> {
  constructor(options?: OptimizerOptions & Partial<AdafactorSettings>) {
    super(0.001, options, {
      beta2Decay: [-0.8, NON_POSITIVE],
      epsilon1: [1e-30, NON_NEGATIVE],
      epsilon2: [0.001, NON_NEGATIVE],
      clipThreshold: [1, POSITIVE],
    });
  }

  protected addSlots(variables: readonly Variable[]): void {
    for (const variable of variables) {
      const { shape } = variable;
      // Keras keeps two unused scalars for a vector, and its files have them.
      this.addSlot(variable, 'rows', 0, shape.length < 2 ? [] : shape.slice(0, -1));
      this.addSlot(variable, 'columns', 0, shape.length < 2 ? [] : shape.toSpliced(-2, 1));
      this.addSlot(variable, 'velocity');
    }
  }

  protected updateStep(gradient: Tensor, variable: Variable, { learningRate, step }: Update): void {
    const { beta2Decay, epsilon1, epsilon2, clipThreshold } = this.settings;
    const meanSquare = this.meanSquare(variable, gradient.square().add(epsilon1), subtract(1, step.pow(beta2Decay)));
    const direction = gradient.divide(meanSquare.sqrt());
    const stepSize = rootMeanSquare(variable).maximum(epsilon2).multiply(learningRate.minimum(step.rsqrt()));
    variable.assignSub(direction.multiply(stepSize.divide(rootMeanSquare(direction).divide(clipThreshold).maximum(1))));
  }

  private meanSquare(variable: Variable, squares: Tensor, decay: Tensor): Tensor {
    if (variable.rank < 2) return this.average(variable, 'velocity', squares, decay);
    const rows = this.average(variable, 'rows', squares.reduceMean({ axis: -1 }), decay);
    const columns = this.average(variable, 'columns', squares.reduceMean({ axis: -2 }), decay);
    const shares = rows.divide(rows.reduceMean({ axis: -1, keepdims: true }));
    return this.slot(variable, 'velocity')
      .assign(shares.expandDims(-1).multiply(columns.expandDims(-2)))
      .value();
  }
}

import {
  TensorloomError,
  Variable,
  checkOptions,
  describeValue,
  formatShape,
  invalidArgument,
  isFloat,
  sameShape,
  sizeOf,
  toTensor,
} from '@tensorloom/core';
import type { Aggregation, DType, Shape, Synchronization, Tensor, TensorLike } from '@tensorloom/core';
import type { Constraint } from '../constraints/constraint.ts';
import { toConstraint, type ConstraintIdentifier } from '../constraints/identifier.ts';
import { toInitializer, type InitializerIdentifier } from '../initializers/identifier.ts';
import { toRegularizer, type RegularizerIdentifier } from '../regularizers/identifier.ts';
import type { Regularizer } from '../regularizers/regularizer.ts';
import { inDType } from './tensors.ts';

export interface WeightOptions {
  /** By default 'glorot_uniform' for floats and 'zeros' for the rest. */
  readonly initializer?: InitializerIdentifier;
  readonly regularizer?: RegularizerIdentifier;
  readonly constraint?: ConstraintIdentifier;
  /** True by default. */
  readonly trainable?: boolean;
  /** By default the layer's `variableDType`. */
  readonly dtype?: DType;
  readonly synchronization?: Synchronization;
  /** 'mean' by default. */
  readonly aggregation?: Aggregation;
}

const OP = 'addWeight';
const OPTIONS = [
  'initializer',
  'regularizer',
  'constraint',
  'trainable',
  'dtype',
  'synchronization',
  'aggregation',
] as const;

/** While a model is rebuilt from a file: how many more values its weights may have. */
let valuesLeft: number | undefined;

/**
 * Runs `build` for a model whose weights will all be assigned from `count` stored values. They start as zeros, which is
 * quicker, and a file cannot ask for more memory than it fills.
 */
export function forStoredWeights<Result>(count: number, build: () => Result): Result {
  const outer = valuesLeft;
  valuesLeft = count;
  try {
    return build();
  } finally {
    valuesLeft = outer;
  }
}

function firstValue(name: string, shape: Shape, dtype: DType, given: InitializerIdentifier | undefined): Tensor {
  const initializer = toInitializer(given ?? (isFloat(dtype) ? 'glorot_uniform' : 'zeros'), OP);
  if (valuesLeft === undefined) return initializer.apply(shape, { dtype });
  valuesLeft -= sizeOf(shape);
  if (valuesLeft >= 0) return toInitializer('zeros', OP).apply(shape, { dtype });
  const got = `too few for '${name}' of shape ${formatShape(shape)}`;
  throw new TensorloomError('DataLoss', `the file must hold values for every weight, got ${got}.`);
}

/** A variable of a layer. */
export class Weight extends Variable {
  readonly regularizer: Regularizer | undefined;
  readonly constraint: Constraint | undefined;

  constructor(name: string, shape: Shape, layerDType: DType, options: WeightOptions | undefined) {
    const given = checkOptions(OP, options, OPTIONS);
    const { dtype = layerDType, trainable, synchronization, aggregation = 'mean' } = given;
    super(() => firstValue(name, shape, dtype, given.initializer), { name, trainable, synchronization, aggregation });
    this.regularizer = toRegularizer(given.regularizer, OP);
    this.constraint = toConstraint(given.constraint, OP);
  }
}

/** Assigns to each of `variables`, or to none if any value does not fit. */
export function assignAll(
  variables: readonly Variable[],
  values: readonly TensorLike[],
  op: string,
  remedy = '',
): void {
  if (!Array.isArray(values) || values.length !== variables.length) {
    const got = Array.isArray(values) ? values.length : describeValue(values);
    throw invalidArgument(`there must be ${variables.length} values, one for each weight, got ${got}.${remedy}`, op);
  }
  const tensors = variables.map(({ name, dtype, shape }, index) => {
    const value = toTensor(values[index], dtype);
    if (sameShape(value.shape, shape)) return inDType(value, dtype);
    const rule = `value ${index}, for '${name}', must have shape ${formatShape(shape)}`;
    throw invalidArgument(`${rule}, got ${formatShape(value.shape)}.`, op);
  });
  variables.forEach((variable, index) => variable.assign(tensors[index]));
}

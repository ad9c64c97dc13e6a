import {
  INEXACT,
  NUMERIC,
  Tensor,
  bytesPerElement,
  defineOp,
  input,
  invalidArgument,
  isComplex,
  isInteger,
  mergeShapes,
  stringTensor,
  toTensor,
  broadcastShapes,
  type TensorLike,
} from '@tensorloom/core';
import { binaryFunction, defineElementwise, defineScalarOp } from '../base/elementwise.ts';
import * as prim from '../base/primitives.ts';
import { shaped } from '../base/shapes.ts';
import { addLists } from '../control/tensor-list.ts';

export const AddV2 = defineScalarOp('AddV2', 'add', ['x', 'y']);

function joinStrings(x: Tensor, y: Tensor): Tensor {
  const shape = broadcastShapes(x.shape, y.shape);
  const [left, right] = [x, y].map((each) => prim.broadcast(each, shape).data('string'));
  return stringTensor(
    left.map((bytes, index) => Buffer.concat([bytes, right[index]])),
    shape,
  );
}

export const Add = defineElementwise('Add', {
  inputs: ['x', 'y'],
  dtypes: [...NUMERIC, 'string'],
  expand: (x, y) => (x.dtype === 'string' ? joinStrings(x, y) : AddV2({ x, y })),
});

const addNumbers = binaryFunction(AddV2);

/** `x + y`. Strings are joined. */
export function add(x: TensorLike, y: TensorLike): Tensor {
  const text = typeof x === 'string' || (x instanceof Tensor && x.dtype === 'string');
  return text ? Add({ x, y }) : addNumbers(x, y);
}

export const AddN = defineOp('AddN', {
  inputs: { inputs: input.list('T', [...NUMERIC, 'variant']) },
  outputs: ['sum'],
  infer({ inputs }) {
    if (inputs.length === 0) throw invalidArgument('there must be something to add, got an empty list.');
    return shaped(
      inputs[0],
      inputs.map(({ staticShape }) => staticShape).reduce((all, each) => mergeShapes(all, each)),
    );
  },
  expand: ({ inputs }) =>
    inputs.reduce((sum, each) => (sum.dtype === 'variant' ? addLists(sum, each) : add(sum, each))),
});

/** The sum of tensors that have one shape. */
export function addN(inputs: readonly TensorLike[]): Tensor {
  return AddN({ inputs });
}

export const Sub = defineScalarOp('Sub', 'subtract', ['x', 'y']);
/** `x - y` */
export const subtract = binaryFunction(Sub);

export const Mul = defineScalarOp('Mul', 'multiply', ['x', 'y']);
/** `x * y` */
export const multiply = binaryFunction(Mul);

export const RealDiv = defineScalarOp('RealDiv', 'divide', ['x', 'y']);
export const Div = defineScalarOp('Div', 'divide', ['x', 'y']);
const divideInexact = binaryFunction(RealDiv);

/** `x / y`, always true division: integers of up to 16 bits give float32, and wider ones float64. */
export function divide(x: TensorLike, y: TensorLike): Tensor {
  const { dtype } = x instanceof Tensor ? x : y instanceof Tensor ? y : toTensor(x);
  if (!isInteger(dtype)) return divideInexact(x, y);
  const wide = bytesPerElement(dtype) > 2 ? 'float64' : 'float32';
  const widen = (value: TensorLike): Tensor => {
    const tensor = toTensor(value, wide);
    return tensor.dtype === dtype ? tensor.cast(wide) : tensor;
  };
  return divideInexact(widen(x), widen(y));
}

export const FloorDiv = defineScalarOp('FloorDiv', 'floorDivide', ['x', 'y']);
/** `x / y`, rounded toward negative infinity. */
export const floordiv = binaryFunction(FloorDiv);

export const FloorMod = defineScalarOp('FloorMod', 'floorMod', ['x', 'y']);
/** The remainder of `floordiv`, which has the sign of `y`. */
export const floormod = binaryFunction(FloorMod);
/** The same as `floormod`. */
export const mod = floormod;

export const TruncateDiv = defineElementwise('TruncateDiv', {
  inputs: ['x', 'y'],
  dtypes: NUMERIC,
  expand(x, y) {
    const quotient = Div({ x, y });
    if (isInteger(x.dtype) || isComplex(x.dtype)) return quotient;
    return prim.apply('select', quotient.less(0), quotient.ceil(), quotient.floor());
  },
});
/** `x / y`, rounded toward zero. */
export const truncatediv = binaryFunction(TruncateDiv);

export const TruncateMod = defineScalarOp('TruncateMod', 'truncateMod', ['x', 'y']);
export const Mod = defineScalarOp('Mod', 'truncateMod', ['x', 'y']);
/** The remainder of `truncatediv`, which has the sign of `x`. */
export const truncatemod = binaryFunction(TruncateMod);

export const Pow = defineScalarOp('Pow', 'pow', ['x', 'y']);
/** `x ** y` */
export const pow = binaryFunction(Pow);

export const SquaredDifference = defineElementwise('SquaredDifference', {
  inputs: ['x', 'y'],
  dtypes: NUMERIC,
  expand(x, y) {
    const difference = subtract(x, y);
    return difference.conj().multiply(difference);
  },
});
/** `|x - y| ** 2` */
export const squaredDifference = binaryFunction(SquaredDifference);

export const NextAfter = defineScalarOp('NextAfter', 'nextAfter', ['x1', 'x2']);
/** The float next to `x` in the direction of `y`. */
export const nextafter = binaryFunction(NextAfter);

function zeroWhereZero(guard: Tensor, otherwise: Tensor): Tensor {
  return prim.apply('select', guard.equal(0), 0, otherwise);
}

const guarded = { inputs: ['x', 'y'], dtypes: INEXACT } as const;

export const MulNoNan = defineElementwise('MulNoNan', {
  ...guarded,
  expand: (x, y) => zeroWhereZero(y, multiply(x, y)),
});
/** `x * y`, but 0 where `y` is 0, even if `x` is NaN or infinite. */
export const multiplyNoNan = binaryFunction(MulNoNan);

export const DivNoNan = defineElementwise('DivNoNan', { ...guarded, expand: (x, y) => zeroWhereZero(y, divide(x, y)) });
/** `x / y`, but 0 where `y` is 0. */
export const divideNoNan = binaryFunction(DivNoNan);

/** `1 / x`, but 0 where `x` is 0. */
export function reciprocalNoNan(x: TensorLike): Tensor {
  return divideNoNan(1, x);
}

export const Xdivy = defineElementwise('Xdivy', { ...guarded, expand: (x, y) => zeroWhereZero(x, divide(x, y)) });
/** `x / y`, but 0 where `x` is 0. */
export const xdivy = binaryFunction(Xdivy);

export const Xlogy = defineElementwise('Xlogy', {
  ...guarded,
  expand: (x, y) => zeroWhereZero(x, multiply(x, y.log())),
});
/** `x * log(y)`, but 0 where `x` is 0. */
export const xlogy = binaryFunction(Xlogy);

export const Xlog1py = defineElementwise('Xlog1py', {
  ...guarded,
  expand: (x, y) => zeroWhereZero(x, multiply(x, y.log1p())),
});
/** `x * log1p(y)`, but 0 where `x` is 0. */
export const xlog1py = binaryFunction(Xlog1py);

import type * as tfjs from '@tensorflow/tfjs-core';
import { upcastType, util } from '@tensorflow/tfjs-core';
import { constant, toTensor, type Tensor } from '@tensorloom/core';
import { rawOps as ops } from '@tensorloom/ops';
import { deferred, ifAnyInput, immediate, type Kernel, type KernelTable } from '../runtime/kernel.ts';
import { asFloat, asNumber, cast, select } from './operands.ts';

type Unary = (args: { x: Tensor }) => Tensor;
type Binary = (args: { x: Tensor; y: Tensor }) => Tensor;

/** For ops that take integers. The result has the input's dtype, as it has for `real`. */
const numeric = (op: Unary): Kernel => deferred(({ x }) => cast(op({ x: asNumber(x) }), x.dtype));

/** Float64 holds every int32. */
const exactly = (x: Tensor): Tensor => (x.dtype === 'int32' || x.dtype === 'bool' ? cast(x, 'float64') : x);

const real = (op: Unary): Kernel => deferred(({ x }) => cast(op({ x: exactly(x) }), x.dtype));

const test = (op: Unary): Kernel => deferred(({ x }) => op({ x: asFloat(x) }));

const arithmetic = (op: Binary): Kernel =>
  deferred(({ a, b }) => cast(op({ x: asNumber(a), y: cast(b, asNumber(a).dtype) }), a.dtype));

/** As an Int32Array stores a number. Our cast would saturate. */
const truncate = (x: Tensor): Tensor => cast(select(ops.IsFinite({ x }), x, 0), 'int32');

/** For ops that refuse some integers, such as a divisor of 0, where TensorFlow.js gives 0. */
const total = (op: Binary): Kernel =>
  deferred(({ a, b }) => {
    const x = exactly(a);
    const result = op({ x, y: cast(b, x.dtype) });
    return x === a ? result : cast(truncate(result), a.dtype);
  });

const comparison = (op: Binary): Kernel => deferred(({ a, b }) => op({ x: asNumber(a), y: asNumber(b) }));

/** Our ops do not order strings, so each stands for its place in JavaScript's order. */
function compareStrings(op: Binary, a: Tensor, b: Tensor): Tensor {
  const texts = [a, b].map((x) => x.data('string').map((bytes) => util.decodeString(bytes)));
  const places = new Map(
    texts
      .flat()
      .sort()
      .map((text, place) => [text, place]),
  );
  const [x, y] = [a, b].map(({ shape }, side) =>
    constant(
      Int32Array.from(texts[side], (text) => places.get(text) as number),
      { shape },
    ),
  );
  return op({ x, y });
}

const ordering = (op: Binary): Kernel =>
  ifAnyInput(
    ({ dtype }) => dtype === 'string',
    immediate(({ a, b }) => compareStrings(op, a, b)),
    comparison(op),
  );

const logical = (op: Binary): Kernel => deferred(({ a, b }) => op({ x: a, y: b }));

export const prelu = (x: Tensor, alpha: Tensor): Tensor => select(x.less(0), x.multiply(cast(alpha, x.dtype)), x);

export const ELEMENTWISE: KernelTable = {
  Abs: numeric(ops.Abs),
  Neg: numeric(ops.Neg),
  Square: numeric(ops.Square),
  Relu: numeric(({ x }) => ops.Relu({ features: x })),
  Relu6: numeric(({ x }) => ops.Relu6({ features: x })),

  Acos: real(ops.Acos),
  Acosh: real(ops.Acosh),
  Asin: real(ops.Asin),
  Asinh: real(ops.Asinh),
  Atan: real(ops.Atan),
  Atanh: real(ops.Atanh),
  Ceil: real(ops.Ceil),
  Cos: real(ops.Cos),
  Cosh: real(ops.Cosh),
  Elu: real(({ x }) => ops.Elu({ features: x })),
  Erf: real(ops.Erf),
  Exp: deferred(({ x }) => ops.Exp({ x: asFloat(x) })),
  Expm1: real(ops.Expm1),
  Floor: real(ops.Floor),
  Log: real(ops.Log),
  Log1p: real(ops.Log1p),
  Reciprocal: real(ops.Reciprocal),
  Round: real(ops.Round),
  Rsqrt: real(ops.Rsqrt),
  Selu: real(({ x }) => ops.Selu({ features: x })),
  Sigmoid: real(ops.Sigmoid),
  Sign: real(({ x }) => select(ops.IsNan({ x }), 0, ops.Sign({ x }))),
  Sin: real(ops.Sin),
  Sinh: real(ops.Sinh),
  Softplus: real(({ x }) => ops.Softplus({ features: x })),
  Sqrt: real(ops.Sqrt),
  // Near a pole, an error in the last place is larger than TensorFlow.js allows.
  Tan: real(({ x }) => ops.Tan({ x: cast(x, 'float64') })),
  Tanh: real(ops.Tanh),

  IsFinite: test(ops.IsFinite),
  IsInf: test(ops.IsInf),
  IsNan: test(ops.IsNan),

  Add: arithmetic(ops.AddV2),
  BitwiseAnd: arithmetic(ops.BitwiseAnd),
  Maximum: arithmetic(ops.Maximum),
  Minimum: arithmetic(ops.Minimum),
  Multiply: arithmetic(ops.Mul),
  SquaredDifference: arithmetic(ops.SquaredDifference),
  Sub: arithmetic(ops.Sub),
  Atan2: total(({ x, y }) => ops.Atan2({ y: x, x: y })),
  Mod: total(ops.FloorMod),
  Pow: total(ops.Pow),
  RealDiv: total(ops.RealDiv),
  FloorDiv: deferred(({ a, b }) => truncate(ops.RealDiv({ x: cast(a, 'float64'), y: cast(b, 'float64') }).floor())),

  Equal: comparison(ops.Equal),
  NotEqual: comparison(ops.NotEqual),
  Greater: ordering(ops.Greater),
  GreaterEqual: ordering(ops.GreaterEqual),
  Less: ordering(ops.Less),
  LessEqual: ordering(ops.LessEqual),
  LogicalAnd: logical(ops.LogicalAnd),
  LogicalOr: logical(ops.LogicalOr),
  LogicalNot: deferred(({ x }) => ops.LogicalNot({ x })),

  AddN: deferred((inputs: Tensor[]) => cast(ops.AddN({ inputs: inputs.map(asNumber) }), inputs[0].dtype)),
  Cast: deferred(({ x }, { dtype }: tfjs.CastAttrs) =>
    x.dtype === 'float32' && dtype === 'int32' ? truncate(x) : cast(x, dtype),
  ),
  ClipByValue: deferred(({ x }, { clipValueMin, clipValueMax }: tfjs.ClipByValueAttrs) =>
    cast(exactly(x).maximum(clipValueMin).minimum(clipValueMax), x.dtype),
  ),
  EluGrad: deferred(({ dy, y }) => ops.EluGrad({ gradients: dy, outputs: y })),
  LeakyRelu: deferred(({ x }, { alpha }: tfjs.LeakyReluAttrs) => ops.LeakyRelu({ features: asFloat(x), alpha })),
  Prelu: deferred(({ x, alpha }) => prelu(asFloat(x), alpha)),
  Select: deferred(({ condition, t, e }) => {
    const dtype = upcastType(t.dtype as tfjs.DataType, e.dtype as tfjs.DataType);
    return ops.Select({ condition, t: cast(t, dtype), e: cast(e, dtype) });
  }),
  Step: deferred(({ x }, { alpha }: tfjs.StepAttrs) => {
    const y = asFloat(x);
    return cast(select(ops.IsNan({ x: y }), y, select(y.greater(0), 1, toTensor(alpha, 'float32'))), x.dtype);
  }),

  Complex: deferred(({ real, imag }) => ops.Complex({ real: asFloat(real), imag: asFloat(imag) })),
  ComplexAbs: deferred(({ x }) => ops.ComplexAbs({ x })),
  Real: deferred(({ input }) => ops.Real({ input })),
  Imag: deferred(({ input }) => ops.Imag({ input })),
};

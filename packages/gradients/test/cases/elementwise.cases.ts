import { each } from './each.ts';
import { NO_GRADIENT, complex, fixed, floats, positive, separated, uniform } from './inputs.ts';

const broadcast = (make) => ({ x: make([3, 1]), y: make([2, 1, 2]) });

export default {
  ...each('Neg Square Reciprocal Sqrt Rsqrt Exp Expm1 Log Log1p Sigmoid', [{ x: positive([5]) }, { x: complex([3]) }]),
  ...each('Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Atanh', [
    { x: uniform([5], -0.8, 0.8) },
    { x: complex([3]) },
  ]),
  Acosh: [{ x: uniform([5], 1.5, 3) }, { x: complex([3]) }],
  ...each('Erf Erfc BesselI0 BesselI1 BesselI0e BesselI1e Abs', [{ x: separated([6]) }]),
  Sign: [{ x: separated([6]) }, { x: complex([3]) }],
  ...each('Erfinv Ndtri', [{ x: uniform([5], 0.1, 0.8) }]),
  ...each('Lgamma Digamma', [{ x: positive([5]) }]),
  ...each('Floor Ceil Rint Round FloorDiv TruncateDiv IsNan IsInf IsFinite', NO_GRADIENT),
  ...each('Equal NotEqual ApproximateEqual Less LessEqual Greater GreaterEqual', NO_GRADIENT),

  ...each('Add AddV2 Sub Mul RealDiv Div SquaredDifference', [broadcast(positive), broadcast(complex)]),
  ...each('MulNoNan DivNoNan Xdivy Xlogy Xlog1py', [broadcast(positive), broadcast(complex)]),
  Pow: [broadcast(positive), broadcast(complex), { x: floats([0, -1.5, 2]), y: fixed(floats([2, 3, 0])) }],
  ...each('Maximum Minimum Atan2', [{ x: separated([2, 4]), y: floats([1, -1, 1, -1]) }]),
  ...each('FloorMod TruncateMod Mod', [{ x: separated([2, 4]), y: floats([1, -1, 1, -1]) }]),
  NextAfter: [{ x1: uniform([4]), x2: floats(3) }],
  // The second derivative by `a` has no closed form.
  ...each('Igamma Igammac', [
    { a: fixed(positive([4])), x: positive([2, 4]) },
    { a: positive([4]), x: positive([2, 4]), $: { order: 1 } },
  ]),
  IgammaGradA: [{ a: fixed(positive([4])), x: positive([4]) }],
  Polygamma: [{ a: fixed(floats([0, 1, 2])), x: uniform([3], 1, 3) }],
  Zeta: [{ x: fixed(uniform([3], 2, 3)), q: uniform([3], 1, 3) }],
  Betainc: [{ a: fixed(positive([3])), b: fixed(positive([3])), x: uniform([3], 0.2, 0.8) }],
  AddN: [{ inputs: [uniform([2, 2]), uniform([2, 2]), uniform([2, 2])] }],
  ClipByValue: [{ t: separated([8]), clip_value_min: floats(-1), clip_value_max: floats(1) }],

  Complex: [{ real: uniform([3]), imag: uniform([2, 1]), Tout: 'complex128' }],
  ...each('Real Imag Angle', [{ input: complex([3]), Tout: 'float64' }]),
  ComplexAbs: [{ x: complex([3]), Tout: 'float64' }],
  Conj: [{ input: complex([3]) }],

  ...each('AssignVariableOp AssignAddVariableOp AssignSubVariableOp', NO_GRADIENT),
};

import './control-flow.ts';
import './function-call.ts';

export { checkGradients, numericalGradient, type CheckOptions } from './checker.ts';
export { customGradient, type CustomGradient } from './custom-gradient.ts';
export { ForwardAccumulator } from './forward-accumulator.ts';
export { GradientTape, type GradientOptions, type TapeOptions } from './gradient-tape.ts';
export { gradients, type GraphGradientOptions } from './graph-gradients.ts';
export { recomputeGrad } from './recompute.ts';
export type { UnconnectedOptions } from './recording.ts';
export { notDifferentiable, registerGradient, type Gradient, type InputGradients, type Upstream } from './registry.ts';
export type { Gradients, Structure } from './sources.ts';
export { grad, hessian, jacobian, jvp, valueAndGrad, vjp, type ValueAndGradient } from './transforms.ts';

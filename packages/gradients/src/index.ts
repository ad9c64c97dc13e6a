import './function-call.ts';

export { GradientTape, type GradientOptions, type TapeOptions } from './gradient-tape.ts';
export { notDifferentiable, registerGradient, type Gradient, type InputGradients, type Upstream } from './registry.ts';
export type { Gradients, Structure } from './sources.ts';
export { grad, valueAndGrad, type ValueAndGradient } from './value-and-grad.ts';

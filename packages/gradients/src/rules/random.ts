import { rawOps } from '@tensorloom/ops';
import { notDifferentiable, registerGradient } from '../registry.ts';
import { sumLike } from './broadcasting.ts';

// Implicit reparameterisation: a sample follows alpha so that its quantile stays the same.
registerGradient(rawOps.RandomGamma, ({ alpha }, { gradient, output }) => ({
  alpha: () => sumLike(gradient.multiply(rawOps.RandomGammaGrad({ alpha, sample: output })), alpha),
}));

notDifferentiable(rawOps.RandomPoisson, rawOps.RandomPoissonV2);

import { each } from './each.ts';
import { NO_GRADIENT } from './inputs.ts';

export default {
  ...each('RandomShuffle Multinomial StatelessMultinomial RandomPoisson RandomPoissonV2 RandomGammaGrad', NO_GRADIENT),
  // Two draws differ by more than any step, so the tests of `tf.random` hold this gradient to the distribution function.
  RandomGamma: NO_GRADIENT,
};

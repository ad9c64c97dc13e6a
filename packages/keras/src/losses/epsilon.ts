/** Keeps divisors and the arguments of logarithms from zero. */
export const EPSILON = 1e-7;

// The constants for which SELU keeps a mean of 0 and a variance of 1.
export const SELU_SCALE = 1.0507009873554805;
export const SELU_SCALE_ALPHA = 1.7580993408473768;

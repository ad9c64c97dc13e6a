import type { DType, Tensor } from '@tensorloom/core';
import { castWithLogits } from '../activations/logits.ts';

/** Predictions in `dtype`, which by default is float64 for those that have it and float32 for all others. */
export function inFullPrecision(predictions: Tensor, dtype?: DType): Tensor {
  return castWithLogits(predictions, dtype ?? (predictions.dtype === 'float64' ? 'float64' : 'float32'));
}

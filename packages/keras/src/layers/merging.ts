import { Tensor, describeValue, invalidArgument } from '@tensorloom/core';
import { expandDims } from '@tensorloom/ops';
import { Layer } from './layer.ts';

/** New axes go after the batch, so that broadcasting pairs each sample with itself. */
function withRank(x: Tensor, rank: number): Tensor {
  return x.rank < rank ? withRank(expandDims(x, 1), rank) : x;
}

/** The sum of a list of tensors whose samples broadcast. */
export class Add extends Layer<readonly Tensor[]> {
  protected call(inputs: readonly Tensor[]): Tensor {
    if (!Array.isArray(inputs) || !inputs.every((x) => x instanceof Tensor)) {
      throw invalidArgument(`the inputs must be a list of tensors, got ${describeValue(inputs)}. Use apply([a, b]).`);
    }
    const rank = Math.max(...inputs.map((x) => x.rank));
    return inputs.map((x) => withRank(x, rank)).reduce((sum, x) => sum.add(x));
  }
}

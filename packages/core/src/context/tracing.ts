import { attributeTo } from '../errors.ts';
import { Graph, type GraphTensor } from '../graph/graph.ts';
import type { Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { EagerTensor, type Tensor } from '../tensor/tensor.ts';
import type { Context } from './context.ts';
import { escapedTensorError } from './eager.ts';

/** Adds each op to a graph. Eager tensors and variable handles that it meets are captured as constants. */
export class TracingContext implements Context {
  readonly graph = new Graph();
  private readonly captured = new Map<number, GraphTensor>();

  execute(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[] {
    try {
      const operands = inputs.map((input) => this.capture(input));
      return [...this.graph.addNode(op, operands, attrs).outputs];
    } catch (error) {
      throw attributeTo(op.name, error);
    }
  }

  capture(tensor: Tensor): GraphTensor {
    if (this.graph.owns(tensor)) return tensor;
    if (!(tensor instanceof EagerTensor)) throw escapedTensorError(tensor);
    const constant = this.captured.get(tensor.id) ?? this.graph.addConstant(tensor);
    this.captured.set(tensor.id, constant);
    return constant;
  }
}

import {
  GraphBuilder,
  GraphTensor,
  TracingContext,
  activeContext,
  checkOptions,
  invalidArgument,
  prune,
  replaceTensors,
  type Tensor,
} from '@tensorloom/core';
import type { GradientOptions } from './gradient-tape.ts';
import { wantsZeros } from './recording.ts';
import { zerosFor } from './registry.ts';
import { rules } from './rule-lookup.ts';
import { seedsFor } from './seeds.ts';
import { sourcesIn, type Gradients, type Structure } from './sources.ts';
import { Tape } from './tape.ts';

export interface GraphGradientOptions extends GradientOptions {
  /** Tensors that count as constants, so that no gradient passes through them. */
  readonly stopGradients?: readonly Tensor[];
}

/** A variable or an eager tensor is known by itself, and not by the node that captured it. */
const captured = (tensor: Tensor): Tensor => (tensor instanceof GraphTensor ? (tensor.constant ?? tensor) : tensor);

/** Adds to a graph the nodes that compute the gradient of `targets` by each source. It needs no tape. */
export function gradients<const Sources extends Structure<Tensor>>(
  targets: Structure<Tensor>,
  sources: Sources,
  options?: GraphGradientOptions,
): Gradients<Sources, Tensor | null> {
  const given = checkOptions('gradients', options, ['outputGradients', 'unconnectedGradients', 'stopGradients']);
  const zeroFill = wantsZeros('gradients', given);
  const [results, flatSources] = [targets, sources].map((each) => sourcesIn(each, 'gradients'));
  const graph = results[0] instanceof GraphTensor ? results[0].node.graph : undefined;
  const context = activeContext();
  const isBeingBuilt = context instanceof TracingContext && context.graph === graph;
  if (
    graph === undefined ||
    !results.every((result) => graph.owns(result)) ||
    !(isBeingBuilt || graph instanceof GraphBuilder)
  ) {
    throw invalidArgument(
      'the targets must be of a graph that is being built, got others. Eagerly, use a GradientTape.',
      'gradients',
    );
  }

  const differentiate = (): unknown => {
    const tape = new Tape(rules);
    for (const source of flatSources) tape.watch(captured(source));
    const parameters = (given.stopGradients ?? []).filter((tensor) => graph.owns(tensor));
    const { nodes } = prune({ parameters, results: results as GraphTensor[], effects: [] }, { dataOnly: true });
    for (const { op, inputs, attrs, outputs } of nodes) tape.record(op, inputs.map(captured), attrs, outputs);
    const found = tape.backward(
      seedsFor(targets, given.outputGradients, 'gradients'),
      flatSources.map(captured),
      false,
    );
    return replaceTensors(
      sources,
      found.map((gradient, index) => gradient ?? (zeroFill ? zerosFor(flatSources[index]) : null)),
    );
  };
  return (isBeingBuilt ? differentiate() : (graph as GraphBuilder).build(differentiate)) as never;
}

import { formatShape, tensorsIn, type Variable } from '@tensorloom/core';
import Table from 'cli-table3';
import type { AnyLayer } from '../layers/layer.ts';
import type { LayerGraph } from './layer-graph.ts';
import type { AnyModel } from './model.ts';

function countOf(weights: readonly Variable[]): string {
  return weights.reduce((count, { size }) => count + size, 0).toLocaleString('en-US');
}

function outputShapes(layer: AnyLayer, graph: LayerGraph | undefined): string {
  if (graph === undefined) return '?';
  const calls = [...graph.inputs.map(({ source }) => source), ...graph.calls].filter((call) => call.layer === layer);
  const shapes = calls.flatMap(({ outputs }) => tensorsIn(outputs)).map(({ staticShape }) => formatShape(staticShape));
  return [...new Set(shapes)].join('\n');
}

function sourceNames(layer: AnyLayer, graph: LayerGraph): string {
  const sources = graph.calls.filter((call) => call.layer === layer).flatMap((call) => graph.sourcesOf(call));
  return sources.map(({ source }) => source.layer.name).join('\n');
}

function isChain(graph: LayerGraph): boolean {
  const single = graph.inputs.length === 1 && graph.outputs.length === 1;
  return single && graph.calls.every((call) => graph.sourcesOf(call).length === 1);
}

export function formatSummary(model: AnyModel, graph: LayerGraph | undefined): string {
  const branches = graph !== undefined && !isChain(graph);
  const table = new Table({
    head: ['Layer (type)', 'Output shape', 'Params', ...(branches ? ['Connected to'] : [])],
    colAligns: ['left', 'left', 'right', 'left'],
    style: { head: [], border: [], compact: true },
  });
  for (const layer of model.layers) {
    table.push([
      `${layer.name} (${layer.constructor.name})`,
      outputShapes(layer, graph),
      layer.built ? countOf(layer.weights) : 'unbuilt',
      ...(branches ? [sourceNames(layer, graph)] : []),
    ]);
  }
  return [
    `Model: ${model.name}`,
    table.toString(),
    `Total params: ${countOf(model.weights)}`,
    `Trainable params: ${countOf(model.trainableWeights)}`,
    `Non-trainable params: ${countOf(model.nonTrainableWeights)}`,
  ].join('\n');
}

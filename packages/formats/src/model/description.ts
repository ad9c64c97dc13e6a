// What a graph's file holds, found without running or even supporting it.
import { bytesPerElement, isPlain, sizeOf, type TensorSpec } from '@tensorloom/core';
import { readDType, readShape } from '../graphdef/attr-values.ts';
import type { Step } from '../graphdef/import/steps.ts';
import { inFile } from '../source/failures.ts';
import type { Endpoints, GraphFile } from './graph-file.ts';
import { ModelGraph, type SelectionOptions } from './selection.ts';

export interface SignatureDescription {
  readonly inputs: Readonly<Record<string, Partial<TensorSpec>>>;
  /** A frozen graph does not state their types. */
  readonly outputs: Readonly<Record<string, Partial<TensorSpec>>>;
  /** How often each op occurs in what the signature needs. */
  readonly ops: Readonly<Record<string, number>>;
  readonly unsupported: readonly string[];
  /** The elements and bytes of its variables and constants. */
  readonly parameters: number;
  readonly bytes: number;
}

const typesOf = (endpoints: Endpoints): Record<string, Partial<TensorSpec>> =>
  Object.fromEntries(Object.entries(endpoints).map(([name, { type }]) => [name, type ?? {}]));

function storedType({ op, def }: Step, graph: ModelGraph): TensorSpec[] {
  if (op === 'Const' && def.attr.value?.tensor) return [graph.dialect.typeOf(def)];
  if (op !== 'VarHandleOp') return [];
  return [{ dtype: readDType(def.attr.dtype?.type ?? 0), shape: readShape(def.attr.shape?.shape ?? {}) }];
}

function describeSignature(graph: ModelGraph, options: SelectionOptions): SignatureDescription {
  const selection = graph.select(options);
  const stored = selection.steps.flatMap((step) => storedType(step, graph));
  const sizes = stored.map(({ shape }) => Math.max(sizeOf(shape), 0));
  return {
    inputs: typesOf(selection.inputs),
    outputs: typesOf(selection.outputs),
    ops: Object.fromEntries([...graph.countOps(selection.steps)].sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1))),
    unsupported: graph.unsupportedOps(selection),
    parameters: sizes.reduce((sum, size) => sum + size, 0),
    bytes: stored.reduce(
      (sum, { dtype }, index) => sum + (isPlain(dtype) ? bytesPerElement(dtype) * sizes[index] : 0),
      0,
    ),
  };
}

/** Each signature by name, or only the one that the options choose. */
export function describeGraph(file: GraphFile, options: SelectionOptions = {}): Record<string, SignatureDescription> {
  return inFile(file.path, () => {
    const graph = new ModelGraph(file);
    const isChosen = (options.signature ?? options.outputNames ?? options.inputNames) !== undefined;
    if (isChosen) return { [options.signature ?? 'selected']: describeSignature(graph, options) };
    return Object.fromEntries(
      Object.keys(file.signatures).map((name) => [name, describeSignature(graph, { signature: name })]),
    );
  });
}

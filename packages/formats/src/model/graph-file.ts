// What the readers of SavedModels, frozen graphs and TensorFlow.js graphs all give.
import { TensorloomError, type Tensor, type TensorSpec } from '@tensorloom/core';
import type { CheckpointReader } from '../checkpoint/bundle.ts';
import { readDType, readShape } from '../graphdef/attr-values.ts';
import { parseRef } from '../graphdef/import/steps.ts';
import { SCALAR_PLACEHOLDERS_SINCE } from '../graphdef/versions.ts';
import type { GraphDef, NodeDef } from '../proto/framework.ts';
import type { ModelSource } from '../source/model-source.ts';

export type GraphFormat = 'SavedModel' | 'GraphDef' | 'TF.js graph';

/** An input or an output of a model. */
export interface Endpoint {
  /** Its name in the graph. */
  readonly tensor: string;
  /** If the file states it. */
  readonly type?: TensorSpec;
  /** For an input that may be left out. */
  readonly fallback?: Tensor;
}

export type Endpoints = Readonly<Record<string, Endpoint>>;

export interface SignatureSpec {
  /** If the file names none, they are the placeholders that the outputs need. */
  readonly inputs?: Endpoints;
  readonly outputs: Endpoints;
}

/** Where a variable came from: its node, and the tensor of the checkpoint that it was restored from. */
export interface VariableOrigin {
  readonly node: string;
  readonly key: string | undefined;
}

export interface GraphFile {
  readonly format: GraphFormat;
  readonly source: ModelSource;
  /** The file that holds the graph. */
  readonly path: string;
  readonly graph: GraphDef;
  readonly signatures: Readonly<Record<string, () => SignatureSpec>>;
  /** Lists of nodes, each of which is run in its turn to give variables and tables their contents. */
  readonly initializers: readonly (readonly string[])[];
  /** Each file that the graph may read, by the tensor that is fed its path. */
  readonly assets?: ReadonlyMap<string, string>;
  readonly checkpoint?: CheckpointReader;
  isTrainable?(origin: VariableOrigin): boolean;
  adapt?(def: NodeDef): NodeDef;
}

/** The type that a node declares, if it is a placeholder. */
export function placeholderType(node: NodeDef | undefined, producer: number): TensorSpec | undefined {
  if (node?.op !== 'Placeholder' && node?.op !== 'PlaceholderWithDefault') return undefined;
  const shape = readShape(node.attr.shape?.shape ?? { unknown_rank: true });
  const isOpen = shape?.length === 0 && producer < SCALAR_PLACEHOLDERS_SINCE;
  return { dtype: readDType(node.attr.dtype?.type ?? 0), shape: isOpen ? null : shape };
}

/** Ops that are left over from saving, training or feeding where nothing reads them. */
const NO_RESULT = /^(NoOp|Const|Placeholder.*|Assert|Assign.*|Save.*|.*Summary|.*Initiali[sz].*|LookupTableImport.*)$/;

/** The signature of a graph that states none: it gives the nodes that nothing reads. */
export function impliedSignature(nodes: readonly NodeDef[], suffix: string): SignatureSpec {
  const read = new Set(nodes.flatMap(({ input }) => input.map((name) => parseRef(name.replace(/^\^/, '')).node)));
  const sinks = nodes.filter(({ name, op }) => !read.has(name) && !NO_RESULT.test(op));
  if (sinks.length === 0) {
    throw new TensorloomError('NotFound', 'the graph must have a node that nothing reads, got none. Pass outputNames.');
  }
  return { outputs: Object.fromEntries(sinks.map(({ name }) => [name + suffix, { tensor: name }])) };
}

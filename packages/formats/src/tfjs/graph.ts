// A TensorFlow.js graph model is a GraphDef as JSON, whose constants have their values in the weights.
import { TensorloomError, formatShape, invalidArgument, sizeOf, type Tensor, type TensorSpec } from '@tensorloom/core';
import { readDType, readShape } from '../graphdef/attr-values.ts';
import { registeredOp } from '../graphdef/import/nodes.ts';
import { parseRef } from '../graphdef/import/steps.ts';
import { SCALAR_PLACEHOLDERS_SINCE } from '../graphdef/versions.ts';
import { impliedSignature, type Endpoints, type GraphFile, type SignatureSpec } from '../model/graph-file.ts';
import type { NodeDef } from '../proto/framework.ts';
import { DEFAULT_SIGNATURE } from '../proto/saved-model.ts';
import { inFile } from '../source/failures.ts';
import type { ModelSource } from '../source/model-source.ts';
import { dtypeNumber, functionOf, nodeOf, shapeOf, type Json, type JsonGraph } from './json-messages.ts';
import { readTfjsWeights } from './weights.ts';

interface JsonTensorInfo {
  readonly name: string;
  readonly dtype?: string | number;
  readonly tensorShape?: Json;
  /** Ties an input to the output of the initializer that has the same. */
  readonly resourceId?: number;
}

interface JsonSignature {
  readonly inputs?: Readonly<Record<string, JsonTensorInfo>>;
  readonly outputs?: Readonly<Record<string, JsonTensorInfo>>;
}

interface JsonModel {
  readonly modelTopology: JsonGraph;
  readonly weightsManifest?: unknown;
  readonly signature?: JsonSignature;
  readonly userDefinedMetadata?: { readonly signature?: JsonSignature };
  readonly modelInitializer?: JsonGraph;
  readonly initializerSignature?: JsonSignature;
}

/** The initializer's nodes join the model's under this. */
const INITIALIZER = 'initializer/_/';

/** The converter narrows weights to the dtypes that TensorFlow.js has, and leaves the graph's int64 as it was. */
function withWeight(def: NodeDef, weights: ReadonlyMap<string, Tensor>): NodeDef {
  if (def.op !== 'Const') return def;
  const weight = weights.get(def.name);
  // One that no output needs may have been left out.
  if (weight === undefined) return def;
  const dtype = readDType(def.attr.dtype?.type ?? 0);
  const stated = def.attr.value?.shape && readShape(def.attr.value.shape);
  if (stated?.length && sizeOf(stated) !== weight.size) {
    throw invalidArgument(
      `weight '${def.name}' must be ${formatShape(stated)} like its node, got ${formatShape(weight.shape)}.`,
    );
  }
  const tensor = weight.dtype === dtype ? weight : weight.cast(dtype);
  return { ...def, attr: { dtype: def.attr.dtype, value: { value: 'tensor', tensor } } };
}

/** TensorFlow.js reads only the attrs that it needs, so those that follow from a node's inputs are often stale. */
function withNeededAttrs(def: NodeDef): NodeDef {
  if (def.op === 'Const' && def.attr.value?.tensor === undefined) {
    throw new TensorloomError('NotFound', 'each Const must have a weight in the manifest, got none.');
  }
  const signature = registeredOp(def.op)?.signature;
  if (signature === undefined) return def;
  const lists = signature.inputs.filter(([, { list }]) => list).map(([, input]) => input.lengthAttr ?? input.typeAttr);
  const needed = new Set([...signature.attrs.map(([name]) => name), ...(lists.length > 1 ? lists : [])]);
  return { ...def, attr: Object.fromEntries(Object.entries(def.attr).filter(([name]) => needed.has(name))) };
}

function inInitializer(def: NodeDef): NodeDef {
  const input = def.input.map((name) => name.replace(/^\^?/, `$&${INITIALIZER}`));
  const isUnnamed = def.attr.shared_name?.s?.length === 0;
  const attr = isUnnamed ? { ...def.attr, shared_name: { value: 's' as const, s: Buffer.from(def.name) } } : def.attr;
  return { ...def, name: INITIALIZER + def.name, input, attr };
}

function specOf({ inputs = {}, outputs = {} }: JsonSignature, nodes: readonly NodeDef[]): SignatureSpec {
  const typeOf = ({ dtype, tensorShape }: JsonTensorInfo): TensorSpec | undefined =>
    dtype === undefined ? undefined : { dtype: readDType(dtypeNumber(dtype)), shape: readShape(shapeOf(tensorShape)) };
  // TensorFlow.js holds an input to what its placeholder says, and not to the signature.
  const placeholders = new Set(nodes.filter(({ op }) => op === 'Placeholder').map(({ name }) => name));
  const endpoints = (infos: Record<string, JsonTensorInfo>): Endpoints =>
    Object.fromEntries(
      Object.entries(infos)
        .filter(([, { resourceId }]) => resourceId === undefined)
        .map(([key, info]) => {
          const tensor = info.name ?? key;
          return [key, { tensor, type: placeholders.has(parseRef(tensor).node) ? undefined : typeOf(info) }];
        }),
    );
  const hasAny = (infos: object): boolean => Object.keys(infos).length > 0;
  return {
    inputs: hasAny(inputs) ? endpoints(inputs) : undefined,
    outputs: hasAny(outputs) ? endpoints(outputs) : impliedSignature(nodes, '').outputs,
  };
}

/** Each placeholder that stands for a resource, with the initializer's tensor that it is. */
function resourceSources({ inputs = {} }: JsonSignature, { outputs = {} }: JsonSignature = {}): Map<string, string> {
  return new Map(
    Object.values(inputs).flatMap(({ name, resourceId }) => {
      const source = Object.values(outputs).find(
        (output) => resourceId !== undefined && output.resourceId === resourceId,
      );
      return source === undefined ? [] : [[parseRef(name).node, INITIALIZER + source.name]];
    }),
  );
}

export async function readTfjsGraph(source: ModelSource, json: object): Promise<GraphFile> {
  const model = json as JsonModel;
  const [weights, path] = [await readTfjsWeights(source, model.weightsManifest ?? []), source.pathOf()];
  return inFile(path, (): GraphFile => {
    const { modelTopology: main, modelInitializer: initializer = {} } = model;
    const signature = model.signature ?? model.userDefinedMetadata?.signature ?? {};
    const sources = resourceSources(signature, model.initializerSignature);
    const read = (node: Json): NodeDef => withWeight(nodeOf(node), weights);
    const connect = (def: NodeDef): NodeDef =>
      sources.has(def.name) ? { ...def, op: 'Identity', input: [sources.get(def.name) as string], attr: {} } : def;
    const nodes = (main.node ?? []).map(read).map(connect);
    const setup = (initializer.node ?? []).map(read).map(inInitializer);
    const all = [initializer, main]
      .flatMap(({ library }) => library?.function ?? [])
      .map((def) => functionOf(def, read));
    const functions = [...new Map(all.map((def) => [def.signature?.name, def])).values()];
    const versions = {
      producer: main.versions?.producer ?? SCALAR_PLACEHOLDERS_SINCE,
      min_consumer: 0,
      bad_consumers: [],
    };
    return {
      format: 'TF.js graph',
      ...{ source, path },
      graph: { node: [...setup, ...nodes], library: { function: functions, gradient: [] }, versions },
      signatures: { [DEFAULT_SIGNATURE]: () => specOf(signature, nodes) },
      initializers: setup.length > 0 ? [setup.map(({ name }) => name)] : [],
      adapt: withNeededAttrs,
    };
  });
}

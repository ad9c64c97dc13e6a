// Where TensorFlow asks more of a node than we do.
import type { Attrs, GraphNode } from '@tensorloom/core';
import { unimplemented } from '../failures.ts';
import table from './tensorflow-ops.json' with { type: 'json' };

/** Ops whose first input is float32 in TensorFlow, so that they have no `T`. */
const FLOAT32_OPS: ReadonlySet<string> = new Set(['AudioSpectrogram', 'Mfcc']);

let ops: ReadonlySet<string> | undefined;
/** By `Op.attr`, for each type attr that TensorFlow's CPU kernels limit. */
let dtypeLimits: ReadonlyMap<string, readonly string[]> | undefined;

export function isTensorFlowOp(name: string): boolean {
  return (ops ??= new Set(table.ops.split(' '))).has(name);
}

function allowedDTypes(op: string, attr: string): readonly string[] | undefined {
  dtypeLimits ??= new Map(
    Object.entries(table.attrsByDTypes).flatMap(([dtypes, attrs]) =>
      attrs.split(' ').map((key) => [key, dtypes.split(' ')]),
    ),
  );
  return dtypeLimits.get(`${op}.${attr}`);
}

function checkDType(op: string, attr: string, dtype: unknown, allowed: readonly unknown[] | undefined): void {
  if (allowed === undefined || allowed.includes(dtype)) return;
  throw unimplemented(
    `'${attr}' of TensorFlow's ${op} must be one of ${allowed.join(', ')}, got ${dtype}. Cast it first.`,
  );
}

/** The attrs that the op's OpDef has. Refuses a dtype that TensorFlow would not run the op on. */
export function declaredAttrs({ op, inputs, attrs, outputs }: GraphNode): Attrs {
  const all: Record<string, unknown> = { ...op.signature?.impliedTypes(inputs, attrs), ...attrs };
  for (const [name, value] of Object.entries(all)) checkDType(op.name, name, value, allowedDTypes(op.name, name));
  if (FLOAT32_OPS.has(op.name)) {
    checkDType(op.name, 'T', inputs[0].dtype, ['float32']);
    delete all.T;
  }
  if (op.narrow === undefined) return all;
  // We can tell these from the functions. TensorFlow would take a loop's values to keep their first shapes.
  if ('Tout' in all) all.Tout = outputs.map(({ dtype }) => dtype);
  if ('output_shapes' in all) all.output_shapes = outputs.map(({ staticShape }) => staticShape);
  return all;
}

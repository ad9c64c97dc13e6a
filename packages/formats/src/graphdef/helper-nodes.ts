// Where one node is rewritten as several, the helpers are named under it, and a last node takes its name and outputs.
import {
  NO_ATTRS,
  noOp,
  type Attrs,
  type GraphNode,
  type Op,
  type Tensor,
  type TracingContext,
} from '@tensorloom/core';
import { rawOps } from '@tensorloom/ops';

/** Runs `body`, whose nodes are named under `name` and wait for `controlInputs`. */
export function helperScope<Result>(
  tracing: TracingContext,
  name: string,
  controlInputs: readonly GraphNode[],
  body: () => Result,
): Result {
  const outer = tracing.scope;
  tracing.scope = { prefix: `${outer.prefix}${name}/_/`, controlInputs: [...outer.controlInputs, ...controlInputs] };
  try {
    return body();
  } finally {
    tracing.scope = outer;
  }
}

/** The op that passes these tensors through. */
export function namingOp(outputs: readonly Tensor[]): { op: Op; attrs: Attrs } {
  if (outputs.length > 1) return { op: rawOps.IdentityN.op, attrs: { T: outputs.map(({ dtype }) => dtype) } };
  return { op: outputs.length === 1 ? rawOps.Identity.op : noOp, attrs: NO_ATTRS };
}

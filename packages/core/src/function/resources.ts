import { defineOp } from '../context/execute.ts';
import { attr } from '../registry/attrs.ts';
import { input } from '../registry/inputs.ts';
import { constant } from '../tensor/constant.ts';
import { INDEX } from '../tensor/dtype.ts';
import { UNKNOWN_DIM } from '../tensor/shape.ts';
import type { EagerTensor, Tensor } from '../tensor/tensor.ts';
import { VariableCell } from '../tensor/variable-cell.ts';
import { ReadVariableOp } from './variable.ts';

/** The name that TensorFlow gives a resource that is not to be shared. */
const ANONYMOUS = 'cd2c89b7-88b7-44c8-ad83-06c2a9158347';

/** Resources by container and name, so that every op that names one gets the same. */
export class ResourceManager {
  private readonly handles = new Map<string, EagerTensor>();

  obtain(container: string, name: string, create: () => EagerTensor): EagerTensor {
    if (name === '' || name === ANONYMOUS) return create();
    const key = JSON.stringify([container, name]);
    const handle = this.handles.get(key) ?? create().retain();
    this.handles.set(key, handle);
    return handle;
  }

  /** Frees the values of its variables, and forgets every resource. */
  clear(): void {
    for (const handle of this.handles.values()) VariableCell.behind(handle)?.clear();
    this.handles.clear();
  }
}

let current = new ResourceManager();

export function currentResources(): ResourceManager {
  return current;
}

export function withResources<Result>(resources: ResourceManager, body: () => Result): Result {
  const outer = current;
  current = resources;
  try {
    return body();
  } finally {
    current = outer;
  }
}

const name = attr.string().or('');
const resource = input.tensor('resource');

export const VarHandleOp = defineOp('VarHandleOp', {
  inputs: {},
  attrs: {
    container: name,
    shared_name: name,
    debug_name: name,
    dtype: attr.type(),
    shape: attr.shape(),
    allowed_devices: attr.list(attr.string()).or([]),
  },
  outputs: ['resource'],
  stateful: true,
  infer: ({ dtype, shape }) => ({ dtype: 'resource', shape: [], content: { dtype, shape } }),
  host: ({ container, shared_name, dtype, shape }) =>
    current.obtain(
      container,
      shared_name,
      () => new VariableCell(shared_name || 'Variable', { dtype, shape }, false).handle,
    ),
});

export const VarIsInitializedOp = defineOp('VarIsInitializedOp', {
  inputs: { resource },
  outputs: ['is_initialized'],
  stateful: true,
  infer: () => ({ dtype: 'bool', shape: [] }),
  host: ({ resource: handle }) => constant(VariableCell.of(handle).hasValue),
});

export const DestroyResourceOp = defineOp('DestroyResourceOp', {
  inputs: { resource },
  attrs: { ignore_lookup_error: attr.bool().or(true) },
  outputs: [],
  stateful: true,
  infer: () => [],
  host({ resource: handle }) {
    VariableCell.behind(handle)?.clear();
    return [];
  },
});

export const VariableShape = defineOp('VariableShape', {
  inputs: { input: resource },
  attrs: { out_type: attr.type(INDEX).or('int32') },
  stateful: true,
  infer: ({ input: handle, out_type }) => ({
    dtype: out_type,
    shape: [handle.type.content?.shape?.length ?? UNKNOWN_DIM],
  }),
  expand({ input: handle, out_type }): Tensor {
    const { dtype } = VariableCell.of(handle).content;
    return constant(ReadVariableOp({ resource: handle, dtype }).shape, { dtype: out_type });
  },
});

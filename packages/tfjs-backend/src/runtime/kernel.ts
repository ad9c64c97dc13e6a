// The ways in which a table entry becomes a kernel of TensorFlow.js.
import type { KernelFunc, TensorInfo } from '@tensorflow/tfjs-core';
import {
  GraphFunction,
  LruCache,
  fingerprint,
  freeingTemporaries,
  type EagerTensor,
  type Tensor,
} from '@tensorloom/core';
import type { TensorloomBackend } from './backend.ts';
import type { Step } from './call.ts';

const MAX_STEPS = 4096;

/** Most kernels name their inputs. Some take a list, or have one under a name, and an optional input may be null. */
type GivenInputs = Readonly<Record<string, TensorInfo | readonly TensorInfo[] | null | undefined>>;

export type Named = Readonly<Record<string, Tensor>>;

/** A kernel in terms of our ops. */
export type Compute<Attrs, Inputs = Named> = (inputs: Inputs, attrs: Attrs) => Tensor | readonly Tensor[];

export type Kernel = (backend: TensorloomBackend, inputs: GivenInputs, attrs: unknown) => TensorInfo[] | TensorInfo;

export type KernelTable = Readonly<Record<string, Kernel>>;

export function asKernelFunc(kernel: Kernel): KernelFunc {
  return ({ backend, inputs, attrs }) => kernel(backend as TensorloomBackend, inputs ?? {}, attrs ?? {});
}

function flatten(given: GivenInputs): TensorInfo[] {
  const flat: TensorInfo[] = [];
  for (const name in given) {
    const input = given[name];
    if (Array.isArray(input)) flat.push(...input);
    else if (input != null) flat.push(input as TensorInfo);
  }
  return flat;
}

/** Calls `compute` with `tensors` in the places of the flattened inputs. */
function apply(compute: Compute<never, never>, given: GivenInputs, tensors: readonly Tensor[], attrs: unknown) {
  let next = 0;
  const inputs = (Array.isArray(given) ? [] : {}) as Record<string, Tensor | Tensor[]>;
  for (const name in given) {
    const input = given[name];
    if (input != null) inputs[name] = Array.isArray(input) ? input.map(() => tensors[next++]) : tensors[next++];
  }
  return compute(inputs as never, attrs as never);
}

const listOf = (results: Tensor | readonly Tensor[]): readonly Tensor[] => [results].flat();

/** Computes at the call. It is for kernels that read their inputs' values, to refuse them or to settle a shape. */
export function immediate<Attrs, Inputs = Named>(compute: Compute<Attrs, Inputs>): Kernel {
  return (backend, given, attrs) => {
    // Even if no input is waiting: taking the next batch is what ends a step of training.
    backend.flush();
    const inputs = flatten(given);
    let isList = false;
    const run = (): EagerTensor[] => {
      const tensors = inputs.map((input) => backend.tensorOf(input));
      const results = apply(compute, given, tensors, attrs);
      isList = Array.isArray(results);
      // A result may be an input, or a literal that other calls share.
      return listOf(results).map((result) => result.concrete('kernel').share());
    };
    const infos = freeingTemporaries(run, (results) => results).map((result) => backend.adopt(result));
    return isList ? infos : infos[0];
  };
}

const steps = new LruCache<Step & { readonly isList: boolean }>(MAX_STEPS);
let nextId = 0;

/** Checks shapes and dtypes at the call, and computes later. No values may make it fail or change its shapes. */
export function deferred<Attrs, Inputs = Named>(compute: Compute<Attrs, Inputs>): Kernel {
  const prefix = `${nextId++}`;
  return (backend, given, attrs) => {
    const inputs = flatten(given);
    let key = prefix + fingerprint(attrs);
    for (const name in given) if (given[name] != null) key += name;
    for (const { dtype, shape } of inputs) key += `|${dtype}${shape.join()}`;
    let step = steps.get(key);
    if (step === undefined) {
      let isList = false;
      const types = inputs.map(({ dtype, shape }) => ({ dtype, shape: [...shape] }));
      const fn = GraphFunction.trace(types, (parameters) => {
        // The trace outlives the call, and the caller may change its lists.
        const results = apply(compute, given, parameters, structuredClone(attrs));
        isList = Array.isArray(results);
        return listOf(results);
      });
      steps.set(key, (step = { id: nextId++, fn, isList }));
    }
    const infos = backend.defer(step, inputs);
    return step.isList ? infos : infos[0];
  };
}

/**
 * Deferred only behind another kernel. It is for those that cut batches and crops out of data, whose attrs and shapes
 * change from call to call, and would make each sequence that starts with them a new one.
 */
export function leading<Attrs, Inputs = Named>(compute: Compute<Attrs, Inputs>): Kernel {
  return ifAnyInput((input, backend) => backend.isWaiting(input), deferred(compute), immediate(compute));
}

export function ifAnyInput(
  test: (input: TensorInfo, backend: TensorloomBackend) => boolean,
  then: Kernel,
  otherwise: Kernel,
): Kernel {
  return (backend, given, attrs) =>
    (flatten(given).some((input) => test(input, backend)) ? then : otherwise)(backend, given, attrs);
}

/** Gives its one input's data another shape. */
export function view<Attrs>(shapeOf: (shape: number[], attrs: Attrs) => number[]): Kernel {
  return (backend, given, attrs) => {
    const [{ dataId, dtype, shape }] = flatten(given);
    const viewed = shapeOf(shape, attrs as Attrs);
    backend.incRef(dataId);
    return { dataId, dtype, shape: viewed };
  };
}

import { formatPlan } from '../compiler/listing.ts';
import type { Plan } from '../compiler/plan.ts';
import { executingEagerly } from '../context/context.ts';
import { withOperands } from '../context/execute.ts';
import { LruCache } from '../context/lru-cache.ts';
import { checkSignal } from '../context/serving.ts';
import { TensorloomError, attributeTo, invalidArgument } from '../errors.ts';
import { fingerprint } from '../registry/attrs.ts';
import { constant } from '../tensor/constant.ts';
import { describeValue, isTypedArray } from '../tensor/elements.ts';
import { checkOptions } from '../tensor/options.ts';
import { mapLeaves, mapTensors, replaceTensors, tensorsIn } from '../tensor/structure.ts';
import { Tensor, type EagerTensor, type TensorType } from '../tensor/tensor.ts';
import { GraphFunction } from './graph-function.ts';
import { conform, standInsFor, type SpecStructure } from './input-signature.ts';
import { graphToDot, plansToDot } from './picture.ts';
import { activeReplica } from './strategy.ts';
import { variablesCreated } from './variable.ts';

export interface FunctionOptions {
  /** One spec for each argument. The body is then traced once, for all tensors that fit. */
  readonly inputSignature?: readonly SpecStructure[];
  /** How many traces are kept. The least recently used goes first. 64 by default. */
  readonly maxTraces?: number;
}

export interface ServeOptions {
  /** Rejects the call at once with an `AbortError`, and drops the work that has not started. */
  readonly signal?: AbortSignal;
}

/** A function whose body is traced into a graph, and runs as fused native plans. */
export interface TracedFunction<Args extends unknown[], Result> {
  (...args: Args): Result;
  /** Runs off the main thread. The arguments and variables may be assigned or disposed of straight after the call. */
  async(...args: Args): Promise<Result>;
  /**
   * As `async`, for a server: calls take turns, and compiling and host ops are done a millisecond at a time, so that the
   * event loop stays free. Variables are read when the call's turn comes.
   */
  serve(args: Args, options?: ServeOptions): Promise<Result>;
  /** Runs the function, and gives a listing of the plans that it ran. */
  explain(...args: Args): string;
  /** Runs the function, and gives a picture of the plans that it ran, in Graphviz's DOT language. */
  planToDot(...args: Args): string;
  /** A picture of the graph that these arguments would use, in Graphviz's DOT language. */
  toDot(...args: Args): string;
  /** The trace that these arguments would use. */
  trace(...args: Args): Trace;
  /** The trace for its `inputSignature`. */
  traceSignature(): Trace;
  /** How many times the body has been traced. */
  readonly traceCount: number;
  readonly inputSignature: readonly SpecStructure[] | undefined;
}

export interface Trace {
  readonly graphFunction: GraphFunction;
  /** What the body returned, with traced tensors where the results go. */
  readonly outline: unknown;
}

/** The arguments of one call, taken apart. */
interface Call {
  readonly key: string;
  readonly args: unknown[];
  /** The tensors that become parameters, in the order that `mapLeaves` meets them. */
  readonly tensors: Tensor[];
  readonly types: TensorType[];
}

/** Tensors count by dtype and shape, typed arrays become tensors, and anything else counts by value or identity. */
function describeCall(given: unknown[]): Call {
  const tensors: Tensor[] = [];
  let key = '';
  const describeLeaf = (value: unknown): unknown => {
    const leaf = isTypedArray(value) ? constant(value) : value;
    if (leaf instanceof Tensor && leaf.kind !== 'variable') {
      tensors.push(leaf);
      key += `${leaf.dtype}[${leaf.staticShape?.join()}];`;
    } else {
      key += `${fingerprint(leaf)};`;
    }
    return leaf;
  };
  const args = mapLeaves(
    given,
    describeLeaf,
    (outline, composite) => (key += `(${fingerprint(outline)}${fingerprint(composite?.outline?.())})`),
  ) as unknown[];
  return { key, args, tensors, types: tensors.map(({ type }) => type) };
}

function conformCall(signature: readonly SpecStructure[], given: unknown[]): Call {
  const tensors: Tensor[] = [];
  const types: TensorType[] = [];
  const args = conform(signature, given, 'arguments', (tensor, type) => {
    tensors.push(tensor);
    types.push(type);
  });
  return { key: '', args: args as unknown[], tensors, types };
}

function traceOnce(body: (...args: never[]) => unknown, { args, tensors, types }: Call): Trace {
  let outline: unknown;
  const graphFunction = GraphFunction.trace(
    types,
    (parameters) => {
      let next = 0;
      const symbolic = mapTensors(args, (tensor) => (tensor === tensors[next] ? parameters[next++] : tensor));
      const run = (): unknown => body(...(symbolic as never[]));
      const returned = activeReplica.value === undefined ? run() : activeReplica.value.combiningWrites(run);
      if (returned instanceof Promise) {
        throw invalidArgument(
          'the body must be synchronous, got a promise. Use .async() to run it off-thread.',
          'function',
        );
      }
      outline = mapTensors(returned, (tensor) => tensor);
      return tensorsIn(outline);
    },
    { name: body.name || undefined },
  );
  return { graphFunction, outline };
}

/** A body may make variables once, as a layer does on its first call. One that always does would mean something else traced. */
function traceSettled(body: (...args: never[]) => unknown, call: Call): Trace {
  for (let attempt = 0; attempt < 2; attempt++) {
    const before = variablesCreated();
    const trace = traceOnce(body, call);
    if (variablesCreated() === before) return trace;
  }
  const reason = 'the body may make variables only on its first call, got new ones each time. Make them outside it.';
  throw new TensorloomError('FailedPrecondition', reason, { op: 'function' });
}

/**
 * Wraps `body` so that it is traced once for each combination of argument types, and compiled for each set of shapes.
 * JavaScript in the body runs only while tracing. Side effects on variables happen on every call, in order.
 */
export function tracedFunction<Args extends unknown[], Result>(
  body: (...args: Args) => Result,
  options?: FunctionOptions,
): TracedFunction<Args, Result> {
  const { inputSignature, maxTraces = 64 } = checkOptions('function', options, ['inputSignature', 'maxTraces']);
  if (typeof body !== 'function') {
    throw invalidArgument(`the body must be a function, got ${describeValue(body)}.`, 'function');
  }
  if (!Number.isInteger(maxTraces) || maxTraces < 1) {
    throw invalidArgument(`maxTraces must be a positive integer, got ${maxTraces}.`, 'function');
  }
  const traces = new LruCache<Trace>(maxTraces);
  let traceCount = 0;

  const prepare = (args: unknown[]): Call => {
    try {
      const call = inputSignature === undefined ? describeCall(args) : conformCall(inputSignature, args);
      for (const tensor of call.tensors) if (tensor.kind === 'eager') tensor.concrete('function');
      return call;
    } catch (error) {
      throw attributeTo(body.name || 'function', error);
    }
  };
  const traceFor = (call: Call): Trace => {
    const key = call.key + (activeReplica.value?.traceKey ?? '');
    let trace = traces.get(key);
    if (trace === undefined) {
      trace = traceSettled(body as never, call);
      traces.set(key, trace);
      traceCount++;
    }
    return trace;
  };
  const invoke = <Outcome>(args: unknown[], run: (trace: Trace, tensors: Tensor[]) => Outcome): Outcome => {
    const call = prepare(args);
    return withOperands(call.tensors, (tensors) => run(traceFor(call), tensors));
  };

  const plansOf = (args: Args): Plan[] => {
    const plans: Plan[] = [];
    invoke(args, ({ graphFunction }, tensors) =>
      graphFunction.run(tensors as EagerTensor[], (plan) => plans.push(plan)),
    );
    return plans;
  };

  const traced = (...args: Args): Result => {
    if (!executingEagerly()) return body(...(prepare(args).args as Args));
    return invoke(args, ({ graphFunction, outline }, tensors) =>
      replaceTensors(outline, graphFunction.call(tensors)),
    ) as Result;
  };
  const members = {
    async: async (...args: Args) =>
      invoke(args, async ({ graphFunction, outline }, tensors) =>
        replaceTensors(outline, await graphFunction.callOffThread(tensors)),
      ),
    async serve(args: Args, serveOptions?: ServeOptions) {
      const signal = checkSignal(checkOptions('serve', serveOptions, ['signal']).signal);
      if (!Array.isArray(args))
        throw invalidArgument(`the arguments must be a list, got ${describeValue(args)}.`, 'serve');
      return invoke(args, async ({ graphFunction, outline }, tensors) =>
        replaceTensors(outline, await graphFunction.serve(tensors, signal)),
      );
    },
    explain: (...args: Args) => plansOf(args).map(formatPlan).join('\n'),
    planToDot: (...args: Args) => plansToDot(plansOf(args)),
    toDot: (...args: Args) => graphToDot(traceFor(prepare(args)).graphFunction),
    trace: (...args: Args) => traceFor(prepare(args)),
    traceSignature() {
      if (inputSignature !== undefined)
        return traceFor(conformCall(inputSignature, standInsFor(inputSignature) as unknown[]));
      throw invalidArgument(
        'the function must have an inputSignature, got none. Use trace(...args).',
        'traceSignature',
      );
    },
    inputSignature,
    get traceCount() {
      return traceCount;
    },
  };
  return Object.defineProperties(traced, Object.getOwnPropertyDescriptors(members)) as TracedFunction<Args, Result>;
}

import type { Paced } from '../compiler/paced.ts';
import type { Plan } from '../compiler/plan.ts';
import { activeContext, activeRecorders, executingEagerly } from '../context/context.ts';
import { escapedTensorError } from '../context/eager.ts';
import { execute } from '../context/execute.ts';
import { Lowering } from '../context/lowering.ts';
import { customDeviceFor, type PlacedCall } from '../context/placement.ts';
import { serve } from '../context/serving.ts';
import { isSupervised, runPlaced, supervise } from '../context/supervision.ts';
import { TracingContext } from '../context/tracing.ts';
import { currentBackend } from '../device/devices.ts';
import { TensorloomError, invalidArgument } from '../errors.ts';
import type { GraphNode, GraphTensor } from '../graph/node.ts';
import { prune, type Boundary, type Pruned } from '../graph/prune.ts';
import type { Attrs } from '../registry/attrs.ts';
import { compatibleShapes } from '../tensor/shape.ts';
import { EagerTensor, formatType, type Tensor, type TensorType } from '../tensor/tensor.ts';
import { GraphRunner, type RunMode } from './graph-runner.ts';
import { startCollectivesEarly } from './start-early.ts';

export type RecordedCall = (fn: GraphFunction, args: readonly EagerTensor[]) => Tensor[];

/** Op by op is right under any recorder. The gradients package puts a faster way in its place. */
let recordedCall: RecordedCall = (fn, args) => fn.inline(args);

export function setRecordedCall(call: RecordedCall): void {
  recordedCall = call;
}

function withValues(args: readonly Tensor[]): EagerTensor[] {
  return args.map((arg) => {
    if (arg instanceof EagerTensor) return arg;
    throw escapedTensorError(arg);
  });
}

/** What a FunctionDef says of a function, besides its body. */
export interface FunctionDetails {
  readonly name?: string;
  readonly outputNames?: readonly string[];
  readonly description?: string;
  readonly attrs?: Attrs;
  /** Takes the arguments and then the gradient of each result, and gives the gradient of each argument. */
  readonly gradient?: GraphFunction;
}

/** Part of a graph as a function from a flat list of tensors to another. */
export class GraphFunction implements Boundary {
  readonly parameters: readonly GraphTensor[];
  readonly results: readonly GraphTensor[];
  readonly effects: readonly GraphNode[];
  private readonly pruned: Pruned;
  /** With every loop and branch whole, as a gradient may need them. */
  private readonly unnarrowed: Pruned;
  private compiled: GraphRunner | undefined;

  constructor(
    boundary: Boundary,
    readonly details: FunctionDetails = {},
  ) {
    ({ parameters: this.parameters, results: this.results, effects: this.effects } = boundary);
    this.unnarrowed = prune(boundary);
    this.pruned = this.unnarrowed.nodes.some(({ op }) => op.narrow)
      ? prune(boundary, { narrow: true })
      : this.unnarrowed;
  }

  /** Traces `body`, which is given a placeholder of each type. */
  static trace(
    types: readonly TensorType[],
    body: (parameters: readonly GraphTensor[]) => readonly Tensor[],
    details?: FunctionDetails,
  ): GraphFunction {
    const tracing = new TracingContext('function');
    const parameters = types.map((type) => tracing.graph.addPlaceholder(type));
    const results = tracing.trace(() => body(parameters));
    return new GraphFunction({ parameters, results, effects: tracing.effects }, details);
  }

  get name(): string {
    return this.details.name ?? 'function';
  }

  /** What it runs, in order: all that its results and effects need, but for constants and parameters. */
  get nodes(): readonly GraphNode[] {
    return this.pruned.nodes;
  }

  /** As `nodes`, but with the values that loops and branches keep for a gradient. */
  get allNodes(): readonly GraphNode[] {
    return this.unnarrowed.nodes;
  }

  /** The eager tensors and variable handles that it uses. */
  get captures(): readonly EagerTensor[] {
    return this.unnarrowed.constants;
  }

  get stateful(): boolean {
    return this.nodes.some(({ op }) => op.stateful);
  }

  /** For each parameter that has any, by its index: the annotations of its node, and its shape as `_output_shapes`. */
  get argumentAttrs(): ReadonlyMap<number, Attrs> {
    const attrsOf = ({ node, dtype, staticShape }: GraphTensor): Attrs =>
      dtype === 'resource' || staticShape === null
        ? node.annotations
        : { _output_shapes: [staticShape], ...node.annotations };
    return new Map([...this.parameters.map(attrsOf).entries()].filter(([, attrs]) => Object.keys(attrs).length > 0));
  }

  /** One of the function's own attrs. */
  attr(name: string): unknown {
    if (this.details.attrs !== undefined && Object.hasOwn(this.details.attrs, name)) return this.details.attrs[name];
    throw invalidArgument(`the function must have the attr, got '${name}'.`, this.name);
  }

  /** Whether its nodes or results read a tensor of its graph. */
  uses(tensor: GraphTensor): boolean {
    return this.pruned.used.has(tensor);
  }

  /** The function of only some parameters and results, given by index. */
  select(parameters: readonly number[], results: readonly number[]): GraphFunction {
    const boundary = {
      parameters: parameters.map((index) => this.parameters[index]),
      results: results.map((index) => this.results[index]),
      effects: this.effects,
    };
    return new GraphFunction(boundary, { name: this.details.name });
  }

  /** Refuses arguments that its parameters cannot be. */
  checkArguments(args: readonly Tensor[]): void {
    const fits = ({ dtype, staticShape }: Tensor, index: number): boolean =>
      dtype === this.parameters[index].dtype && compatibleShapes(staticShape, this.parameters[index].staticShape);
    if (args.length === this.parameters.length && args.every(fits)) return;
    const [wanted, got] = [this.parameters, args].map((list) => list.map(({ type }) => formatType(type)).join(', '));
    throw invalidArgument(`the arguments of '${this.name}' must be (${wanted}), got (${got}).`, this.name);
  }

  /** Runs as compiled plans when eager, and becomes part of the enclosing trace or plan otherwise. */
  call(args: readonly Tensor[]): Tensor[] {
    this.checkArguments(args);
    if (!executingEagerly()) return this.inline(args);
    if (this.isRecorded(args)) {
      const custom = customDeviceFor(this.placed(args));
      if (custom === undefined) return recordedCall(this, withValues(args));
      for (const captured of this.captures) custom.onConstant?.(captured);
      return this.inline(args);
    }
    const run = (inputs: readonly Tensor[]): Tensor[] => this.run(withValues(inputs));
    if (!isSupervised()) return run(args);
    const runInLockstep = (inputs: readonly Tensor[]): Paced<Tensor[]> => this.advance(withValues(inputs), 'lockstep');
    return supervise({ ...this.placed(args), runInLockstep }, run);
  }

  /** @internal Runs unseen by any recorder. */
  run(args: readonly EagerTensor[], onPlan?: (plan: Plan) => void): EagerTensor[] {
    return this.runner.run(args, onPlan);
  }

  /** @internal As `run`, a little at a time. */
  advance(args: readonly EagerTensor[], mode: RunMode): Paced<EagerTensor[]> {
    return this.runner.advance(args, mode);
  }

  callOffThread(args: readonly Tensor[]): Promise<EagerTensor[]> {
    return this.callLater(args, (inputs) => this.runner.runOffThread(inputs));
  }

  /** As `callOffThread`, but all its work waits its turn, compiling included, and it can be aborted. */
  serve(args: readonly Tensor[], signal?: AbortSignal): Promise<EagerTensor[]> {
    return this.callLater(args, (inputs) => serve(this.advance(inputs, 'served'), currentBackend(), signal));
  }

  /** @internal Executes its nodes one by one in the active context. `step` may stand in for `execute`. */
  inline(
    args: readonly Tensor[],
    step = (node: GraphNode, inputs: Tensor[]) => execute(node.op, inputs, node.attrs),
  ): Tensor[] {
    const given = new Map(this.parameters.map((parameter, index) => [parameter, args[index]]));
    const values = new Map<GraphTensor, Tensor>();
    const valueOf = (tensor: GraphTensor): Tensor =>
      given.get(tensor) ?? tensor.constant ?? (values.get(tensor) as Tensor);
    const isFinal = activeContext() instanceof Lowering && activeRecorders().length === 0;
    for (const node of isFinal ? this.nodes : this.allNodes) {
      step(node, node.inputs.map(valueOf)).forEach((output, index) => values.set(node.outputs[index], output));
    }
    return this.results.map((result) => valueOf(result).retain());
  }

  private async callLater(
    args: readonly Tensor[],
    start: (inputs: EagerTensor[]) => Promise<EagerTensor[]>,
  ): Promise<EagerTensor[]> {
    this.checkArguments(args);
    if (!executingEagerly() || this.isRecorded(args)) {
      const reason =
        'an off-thread run cannot be traced or recorded, got one inside a trace or a tape. Call it directly.';
      throw new TensorloomError('FailedPrecondition', reason);
    }
    const run = (inputs: readonly Tensor[]): Promise<EagerTensor[]> => start(withValues(inputs));
    return isSupervised() ? runPlaced(this.placed(args), run) : run(args);
  }

  private get runner(): GraphRunner {
    return (this.compiled ??= new GraphRunner(startCollectivesEarly(this.nodes), this.parameters, this.results));
  }

  private placed(inputs: readonly Tensor[]): PlacedCall {
    return { name: this.name, inputs, captures: this.captures };
  }

  private isRecorded(args: readonly Tensor[]): boolean {
    return activeRecorders().some((recorder) => [...args, ...this.captures].some((input) => recorder.follows(input)));
  }
}

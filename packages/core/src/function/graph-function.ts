import type { Plan } from '../compiler/plan.ts';
import { activeRecorders, executingEagerly, withContext } from '../context/context.ts';
import { escapedTensorError } from '../context/eager.ts';
import { execute, withOperands } from '../context/execute.ts';
import { TracingContext } from '../context/tracing.ts';
import { TensorloomError } from '../errors.ts';
import { constOp, type GraphNode, type GraphTensor } from '../graph/graph.ts';
import { EagerTensor, keepingTemporaries, type Tensor, type TensorType } from '../tensor/tensor.ts';
import { GraphRunner } from './graph-runner.ts';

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

/** Part of a graph as a function from a flat list of tensors to another. */
export class GraphFunction {
  /** What it runs, in order: all that its results and effects need, but for constants and parameters. */
  readonly nodes: readonly GraphNode[];
  /** The eager tensors and variable handles that it uses. */
  readonly captures: readonly EagerTensor[];
  private readonly runner: GraphRunner;

  /** `effects` run even if no result needs them, after the stateful nodes before them. With none, only data counts. */
  constructor(
    readonly parameters: readonly GraphTensor[],
    readonly results: readonly GraphTensor[],
    readonly effects: readonly GraphNode[],
  ) {
    const roots = [...results.map(({ node }) => node), ...effects];
    const needed = roots[0]?.graph.ancestorsOf(roots, { followControl: effects.length > 0 }) ?? [];
    const given = new Set(parameters.map(({ node }) => node));
    this.nodes = needed.filter((node) => node.op !== constOp && !given.has(node));
    this.captures = needed.flatMap(({ outputs }) => outputs[0]?.constant ?? []);
    this.runner = new GraphRunner(this.nodes, parameters, results);
  }

  /** Traces `body`, which is given a placeholder of each type. */
  static trace(
    types: readonly TensorType[],
    body: (parameters: readonly GraphTensor[]) => readonly Tensor[],
  ): GraphFunction {
    const tracing = new TracingContext();
    const parameters = types.map((type) => tracing.graph.addPlaceholder(type));
    const traceBody = (): GraphTensor[] =>
      withOperands(body(parameters), (results) => results.map((result) => tracing.capture(result)));
    const results = keepingTemporaries(() => withContext(tracing, traceBody));
    return new GraphFunction(parameters, results, tracing.graph.effects);
  }

  /** Runs as compiled plans when eager, and becomes part of the enclosing trace or plan otherwise. */
  call(args: readonly Tensor[]): Tensor[] {
    if (!executingEagerly()) return this.inline(args);
    return this.isRecorded(args) ? recordedCall(this, withValues(args)) : this.run(withValues(args));
  }

  /** Runs unseen by any recorder. */
  run(args: readonly EagerTensor[], onPlan?: (plan: Plan) => void): EagerTensor[] {
    return this.runner.run(args, onPlan);
  }

  async callOffThread(args: readonly Tensor[]): Promise<EagerTensor[]> {
    if (!executingEagerly() || this.isRecorded(args)) {
      const reason =
        'an off-thread run cannot be traced or recorded, got one inside a trace or a tape. Call it directly.';
      throw new TensorloomError('FailedPrecondition', reason);
    }
    return this.runner.runOffThread(withValues(args));
  }

  /** Executes its nodes one by one in the active context. `step` may stand in for `execute`. */
  inline(
    args: readonly Tensor[],
    step = (node: GraphNode, inputs: Tensor[]) => execute(node.op, inputs, node.attrs),
  ): Tensor[] {
    const values = new Map(this.parameters.map((parameter, index) => [parameter, args[index]]));
    const valueOf = (tensor: GraphTensor): Tensor => tensor.constant ?? (values.get(tensor) as Tensor);
    for (const node of this.nodes) {
      step(node, node.inputs.map(valueOf)).forEach((output, index) => values.set(node.outputs[index], output));
    }
    return this.results.map((result) => valueOf(result).retain());
  }

  private isRecorded(args: readonly Tensor[]): boolean {
    return activeRecorders().some((recorder) => [...args, ...this.captures].some((input) => recorder.follows(input)));
  }
}

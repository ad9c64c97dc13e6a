import { withContext } from '../context/context.ts';
import { CallLowering } from '../context/call-lowering.ts';
import { NeedsData } from '../context/lowering.ts';
import { PlanCache, type Specialization } from '../context/plan-cache.ts';
import { Gate } from '../context/serving.ts';
import { finish, type Paced } from '../compiler/paced.ts';
import type { Plan } from '../compiler/plan.ts';
import type { Backend } from '../device/backend.ts';
import { currentBackend } from '../device/devices.ts';
import { appendCallSite, captureCallSite } from '../errors.ts';
import type { GraphNode, GraphTensor } from '../graph/node.ts';
import { identityOf } from '../registry/attrs.ts';
import type { EagerTensor, Tensor } from '../tensor/tensor.ts';
import { allReady, atNode, runNode, serveProgram, stepNode, type SteppedMode } from './run-steps.ts';

const MAX_CACHED_PLANS = 256;
const NONE: ReadonlySet<number> = new Set();

/**
 * - `blocking`: on the calling thread.
 * - `queued`: plans are queued off the main thread at once, and the run waits only when it has no effects left.
 * - `served`: the run waits for its turn at each stage, and may pause between any two.
 * - `lockstep`: as `blocking`, but it pauses before each step of a collective, for the other replicas to catch up.
 */
export type RunMode = 'blocking' | 'queued' | SteppedMode;

/** The nodes from some position up to `end`, as one plan. The node at `end`, if there is one, runs on its own. */
interface Segment extends Specialization {
  readonly end: number;
  readonly outputs: readonly GraphTensor[];
}

/** The nodes from some position up to the next that is sure to run in JavaScript, and what they take from before. */
interface Stretch {
  readonly end: number;
  readonly inputs: readonly GraphTensor[];
}

/** A plan can hold no string, and only those lists that it `produced` itself. */
function staysOnHost({ op, inputs, outputs }: GraphNode, produced: ReadonlySet<GraphTensor>): boolean {
  return (
    [...inputs, ...outputs].some(({ dtype }) => dtype === 'string' || (dtype === 'variant' && !op.expand)) ||
    inputs.some((input) => input.dtype === 'variant' && !produced.has(input))
  );
}

const emptySegment = (end: number): Segment => ({ program: undefined, specializedOn: NONE, end, outputs: [] });

function describeWork(start: number, inputs: readonly EagerTensor[], backend: Backend): string {
  let work = `${backend.device}@${start}`;
  // A handle that was passed in may be one that the graph has captured too, so plans go by which variable it is.
  for (const { dtype, storage } of inputs) {
    if (dtype === 'resource') work += `,${identityOf(storage.objects?.[0] ?? storage)}`;
  }
  return work;
}

/**
 * Runs a list of nodes as few plans as it can, which is usually one. A host op, or an op whose shapes depend on data,
 * ends a segment and runs eagerly, and the next segment is compiled for the shapes that come out.
 */
export class GraphRunner {
  private readonly segments = new PlanCache<Segment>(MAX_CACHED_PLANS);
  /** Served calls compile one at a time, so that each plan is made once, and the first is ready soonest. */
  private readonly compiling = new Gate(1);
  private readonly stretches = new Map<number, Stretch>();
  /** The position of the last node that uses each tensor. */
  private readonly lastUses = new Map<GraphTensor, number>();
  private readonly lastStateful: number;
  /** A parameter may be any tensor of a graph. What is passed for it wins over what its node computes. */
  private readonly given: ReadonlySet<GraphTensor>;

  /** `nodes` holds no constant and no parameter. */
  constructor(
    private readonly nodes: readonly GraphNode[],
    private readonly parameters: readonly GraphTensor[],
    private readonly results: readonly GraphTensor[],
  ) {
    nodes.forEach(({ inputs }, position) => inputs.forEach((input) => this.lastUses.set(input, position)));
    for (const result of results) this.lastUses.set(result, Infinity);
    this.given = new Set(parameters);
    this.lastStateful = nodes.findLastIndex(({ op }) => op.stateful);
  }

  /** `onPlan` is shown each plan that runs. */
  run(args: readonly EagerTensor[], onPlan?: (plan: Plan) => void): EagerTensor[] {
    return finish(this.advance(args, 'blocking', onPlan));
  }

  /** Runs plans off the main thread. Variables are read and updated as if the whole run happened during this call. */
  async runOffThread(args: readonly EagerTensor[]): Promise<EagerTensor[]> {
    const caller = captureCallSite();
    const run = this.advance(args, 'queued');
    try {
      for (let step = run.next(); ; step = run.next()) {
        if (step.done) return step.value;
        if (step.value === undefined) continue;
        await step.value.catch((error: unknown) => {
          throw appendCallSite(error, 'in a run started', caller);
        });
      }
    } finally {
      run.return([]);
    }
  }

  *advance(args: readonly EagerTensor[], mode: RunMode, onPlan?: (plan: Plan) => void): Paced<EagerTensor[]> {
    const backend = currentBackend();
    const live = new Map(this.parameters.map((parameter, index) => [parameter, args[index].retain()]));
    const valueOf = (tensor: GraphTensor): EagerTensor => live.get(tensor) ?? (tensor.constant as EagerTensor);
    const keep = (tensors: readonly GraphTensor[], values: readonly EagerTensor[]): void =>
      tensors.forEach((tensor, index) =>
        this.given.has(tensor) ? values[index].dispose() : live.set(tensor, values[index]),
      );
    const started: Promise<void>[] = [];
    try {
      if (mode === 'served') yield allReady([...live.values()]);
      for (let position = 0; position < this.nodes.length; position++) {
        const inputs = this.stretchAt(position).inputs.map(valueOf);
        const { program, outputs, end } =
          this.knownSegment(position, inputs, backend) ?? (yield* this.newSegment(position, inputs, backend, mode));
        if (program !== undefined) onPlan?.(program.plan);
        if (program !== undefined && mode === 'served') {
          keep(outputs, yield* serveProgram(program, inputs));
        } else if (program !== undefined && mode === 'queued') {
          const { results, done } = program.start(inputs);
          // A host op that reads a failed result may throw before this is awaited.
          done.catch(() => undefined);
          started.push(done);
          keep(outputs, results);
        } else if (program !== undefined) {
          keep(outputs, program.run(inputs));
        }

        position = end;
        if (position === this.nodes.length) break;
        if (started.length > 0 && position > this.lastStateful) yield Promise.all(started.splice(0));
        const node = this.nodes[position];
        const operands = node.inputs.map(valueOf);
        const stepped = mode === 'served' || mode === 'lockstep';
        keep(node.outputs, stepped ? yield* stepNode(node, operands, mode) : runNode(node, operands, backend));
        for (const [tensor, value] of live) {
          if (this.isUsedFrom(position + 1, tensor)) continue;
          value.dispose();
          live.delete(tensor);
        }
      }
      if (started.length > 0) yield Promise.all(started);
      return this.results.map((result) => valueOf(result).share());
    } finally {
      for (const value of live.values()) value.dispose();
    }
  }

  private isUsedFrom(position: number, tensor: GraphTensor): boolean {
    return (this.lastUses.get(tensor) ?? -1) >= position;
  }

  private stretchAt(start: number): Stretch {
    let stretch = this.stretches.get(start);
    if (stretch === undefined) {
      let end = start;
      const produced = new Set<GraphTensor>();
      for (; end < this.nodes.length && !staysOnHost(this.nodes[end], produced); end++) {
        for (const output of this.nodes[end].outputs) produced.add(output);
      }
      const inside = this.nodes.slice(start, end);
      const isOutside = (input: GraphTensor): boolean =>
        this.given.has(input) || (!produced.has(input) && input.constant === undefined);
      stretch = { end, inputs: [...new Set(inside.flatMap(({ inputs }) => inputs))].filter(isOutside) };
      this.stretches.set(start, stretch);
    }
    return stretch;
  }

  private knownSegment(start: number, inputs: readonly EagerTensor[], backend: Backend): Segment | undefined {
    if (this.stretchAt(start).end === start) return emptySegment(start);
    return this.segments.find(describeWork(start, inputs, backend), inputs);
  }

  private newSegment(start: number, inputs: readonly EagerTensor[], backend: Backend, mode: RunMode): Paced<Segment> {
    const work = this.compileSegment(start, inputs, backend);
    return mode === 'served' ? this.compiling.through(work) : work;
  }

  private *compileSegment(start: number, inputs: readonly EagerTensor[], backend: Backend): Paced<Segment> {
    // Another call may have compiled it while this one waited.
    const known = this.knownSegment(start, inputs, backend);
    if (known !== undefined) return known;
    const segment = yield* this.lower(start, this.stretchAt(start).end, inputs, backend);
    return this.segments.add(describeWork(start, inputs, backend), inputs, segment);
  }

  private *lower(start: number, end: number, inputs: readonly EagerTensor[], backend: Backend): Paced<Segment> {
    if (start === end) return emptySegment(end);
    const lowering = new CallLowering(inputs, backend);
    const lowered = new Map(this.stretchAt(start).inputs.map((input, index) => [input, lowering.parameters[index]]));
    const valueOf = (tensor: GraphTensor): Tensor => lowered.get(tensor) ?? (tensor.constant as Tensor);
    for (let position = start; position < end; position++) {
      yield;
      const node = this.nodes[position];
      const lowerNode = (): Tensor[] => lowering.execute(node.op, node.inputs.map(valueOf), node.attrs);
      try {
        const values = atNode(node, () => withContext(lowering, lowerNode));
        node.outputs.forEach((output, index) => this.given.has(output) || lowered.set(output, values[index]));
      } catch (error) {
        // The node may have been lowered in part, so start again without it.
        if (error instanceof NeedsData) return yield* this.lower(start, position, inputs, backend);
        throw error;
      }
    }
    const produced = this.nodes.slice(start, end).flatMap((node) => node.outputs);
    const outputs = produced.filter((output) => this.isUsedFrom(end, output) && !this.given.has(output));
    // A plan can pass a handle or a list through a loop, but cannot return one.
    const handle = outputs.find(({ dtype }) => dtype === 'resource' || dtype === 'variant');
    if (handle !== undefined)
      return yield* this.lower(
        start,
        this.nodes.findIndex((node) => node.outputs.includes(handle)),
        inputs,
        backend,
      );
    return {
      program: yield* lowering.compile(outputs.map(valueOf)),
      specializedOn: lowering.specializedOn,
      end,
      outputs,
    };
  }
}

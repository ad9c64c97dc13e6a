// The two kinds of step in a graph's run, a plan and a node that runs on its own, and how a served call takes each.
import type { Paced } from '../compiler/paced.ts';
import type { Plan } from '../compiler/plan.ts';
import type { CompiledProgram } from '../context/compiled-program.ts';
import { eagerContext } from '../context/eager.ts';
import { Gate } from '../context/serving.ts';
import { observeOp } from '../context/supervision.ts';
import type { Backend } from '../device/backend.ts';
import { currentBackend, withBackend } from '../device/devices.ts';
import { appendCallSite } from '../errors.ts';
import type { GraphNode } from '../graph/node.ts';
import type { Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import type { EagerTensor } from '../tensor/tensor.ts';

export type SteppedMode = 'served' | 'lockstep';

type Server = (inputs: readonly EagerTensor[], attrs: Attrs, mode: SteppedMode) => Paced<EagerTensor[]>;

/** A plan that touches no more than this takes less time than handing it to another thread. */
const MAX_BRIEF_BYTES = 1 << 15;
/** So does one that has come back from there this quickly, near enough. */
const MAX_BRIEF_MS = 0.2;

/** Enough that a backend never idles between plans. The rest wait in JavaScript, where they can be aborted. */
const queued = new Gate(3);
const servers = new Map<Op, Server>();
const briefPlans = new WeakMap<Plan, boolean>();

/** Gives ops that run functions a way to serve them too, in place of one long call. */
export function servedBy(ops: readonly Op[], server: Server): void {
  for (const op of ops) servers.set(op, server);
}

export function atNode<Result>(node: GraphNode, body: () => Result): Result {
  try {
    return body();
  } catch (error) {
    throw appendCallSite(error, `in node '${node.name}', traced`, node.createdAt);
  }
}

export function runNode(node: GraphNode, inputs: readonly EagerTensor[], backend: Backend): EagerTensor[] {
  const run = (): EagerTensor[] => eagerContext.execute(node.op, inputs, node.attrs);
  return atNode(node, () => withBackend(backend, () => observeOp(node.op, run)));
}

export function* stepNode(node: GraphNode, inputs: readonly EagerTensor[], mode: SteppedMode): Paced<EagerTensor[]> {
  const server = servers.get(node.op);
  if (server !== undefined) return yield* server(inputs, node.attrs, mode);
  yield mode === 'lockstep' && node.op.collective !== undefined ? Promise.resolve() : undefined;
  return runNode(node, inputs, currentBackend());
}

/** What to wait for, if any of these is still being computed. */
export function allReady(tensors: readonly EagerTensor[]): Promise<unknown> | undefined {
  if (tensors.every(({ storage }) => storage.ready)) return undefined;
  return Promise.all(tensors.map(({ storage }) => storage.settled()));
}

/** A loop may run for ever, and an update has to wait for the runs that read its variable. */
function mayTakeLong({ steps, inputs }: Plan): boolean {
  return steps.some((step) => 'bodies' in step) || inputs.some(({ mutable }) => mutable);
}

function isBrief(plan: Plan): boolean {
  let brief = briefPlans.get(plan);
  if (brief === undefined) {
    const places = plan.steps.flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
    const bytes = places.reduce((sum, { byteLength }) => sum + byteLength, 0);
    briefPlans.set(plan, (brief = bytes <= MAX_BRIEF_BYTES && !mayTakeLong(plan)));
  }
  return brief;
}

function* runQueued(program: CompiledProgram, inputs: readonly EagerTensor[]): Paced<EagerTensor[]> {
  const start = performance.now();
  const { results, done } = program.start(inputs);
  // An aborted call leaves nobody to hear that its run failed.
  done.catch(() => undefined);
  try {
    yield done;
    if (performance.now() - start < MAX_BRIEF_MS && !mayTakeLong(program.plan)) briefPlans.set(program.plan, true);
    return results.map((result) => result.share());
  } finally {
    for (const result of results) result.dispose();
  }
}

export function* serveProgram(program: CompiledProgram, inputs: readonly EagerTensor[]): Paced<EagerTensor[]> {
  if (isBrief(program.plan) && program.isReady(inputs)) return program.run(inputs);
  // Its cache may drop it while it waits.
  program.hold();
  try {
    return yield* queued.through(runQueued(program, inputs));
  } finally {
    program.dispose();
  }
}

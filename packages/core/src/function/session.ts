import { eagerly } from '../context/context.ts';
import { eagerContext } from '../context/eager.ts';
import { withOperands } from '../context/execute.ts';
import { LruCache } from '../context/lru-cache.ts';
import { TensorloomError, attributeTo, invalidArgument } from '../errors.ts';
import { placeholderOp } from '../graph/basic-ops.ts';
import type { Graph } from '../graph/graph.ts';
import { GraphNode, GraphTensor } from '../graph/node.ts';
import { prune, type Boundary } from '../graph/prune.ts';
import { toTensor, type TensorLike } from '../tensor/constant.ts';
import { describeValue } from '../tensor/elements.ts';
import { checkOptions } from '../tensor/options.ts';
import { compatibleShapes } from '../tensor/shape.ts';
import { isRecord, leavesOf, replaceLeaves } from '../tensor/structure.ts';
import { formatType, type EagerTensor, type Tensor } from '../tensor/tensor.ts';
import { GraphFunction } from './graph-function.ts';
import { PartialRun } from './partial-run.ts';
import { ResourceManager, withResources } from './resources.ts';

/** A tensor of the graph, or its name as `node:index`. */
export type TensorReference = Tensor | string;
export type NodeReference = GraphNode | Tensor | string;
export type Fetches = TensorReference | readonly Fetches[] | { readonly [key: string]: Fetches };
export type Fetched<Given> = Given extends TensorReference
  ? Tensor
  : { -readonly [Key in keyof Given]: Fetched<Given[Key]> };

/** Values by the names of the tensors that they stand for, or pairs of a tensor and a value. */
export type Feeds = Readonly<Record<string, TensorLike>> | Iterable<readonly [TensorReference, TensorLike]>;

export interface RunOptions {
  readonly feeds?: Feeds;
  /** Nodes to run for their effects. */
  readonly targets?: readonly NodeReference[];
}

/** One run, with its names looked up. */
export interface Request extends Boundary {
  readonly values: readonly Tensor[];
}

const MAX_CACHED_RUNS = 256;

/** Runs parts of a graph. It sees nodes that are added later, and holds the resources that the graph names. */
export class Session {
  private readonly functions = new LruCache<{ fn: GraphFunction; handles: readonly EagerTensor[] }>(MAX_CACHED_RUNS);
  private readonly resources = new ResourceManager();
  private closed = false;

  constructor(readonly graph: Graph) {}

  /** Computes `fetches`, and gives their values nested as they are. Only what they and the targets need is run. */
  run<const Given extends Fetches>(fetches: Given, options?: RunOptions): Fetched<Given> {
    const results = this.invoke(this.request(fetches, options), (fn, args) => fn.run(args));
    return replaceLeaves(fetches, results) as Fetched<Given>;
  }

  /** As `run`, off the main thread. */
  runAsync<const Given extends Fetches>(fetches: Given, options?: RunOptions): Promise<Fetched<Given>>;
  async runAsync(fetches: Fetches, options?: RunOptions): Promise<unknown> {
    const results = await this.invoke(this.request(fetches, options), (fn, args) => fn.callOffThread(args));
    return replaceLeaves(fetches, results);
  }

  /** Starts one execution that is fed and read over several calls. All that it will use is declared here. */
  partialRun(declared: {
    feeds?: readonly TensorReference[];
    fetches?: readonly TensorReference[];
    targets?: readonly NodeReference[];
  }): PartialRun {
    const {
      feeds = [],
      fetches = [],
      targets = [],
    } = checkOptions('partialRun', declared, ['feeds', 'fetches', 'targets']);
    const [parameters, results] = [feeds, fetches].map((list) => list.map((reference) => this.tensorOf(reference)));
    const boundary = { parameters, results, effects: targets.map((target) => this.nodeOf(target)) };
    checkBoundary(boundary);
    return new PartialRun(this, boundary);
  }

  /** Frees its variables. It cannot run afterwards. */
  close(): void {
    this.closed = true;
    this.resources.clear();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  /** @internal */
  request(fetches: Fetches, options: RunOptions | undefined): Request {
    const { feeds = {}, targets = [] } = checkOptions('Session.run', options, ['feeds', 'targets']);
    try {
      const pairs = isRecord(feeds)
        ? Object.entries(feeds)
        : [...(feeds as Iterable<readonly [TensorReference, TensorLike]>)];
      const parameters = pairs.map(([reference]) => this.tensorOf(reference));
      const request = {
        parameters,
        values: pairs.map(([, value], index) => feedFor(parameters[index], value as TensorLike)),
        results: leavesOf(fetches).map((reference) => this.tensorOf(reference)),
        effects: targets.map((target) => this.nodeOf(target)),
      };
      checkBoundary(request);
      return request;
    } catch (error) {
      throw attributeTo('Session.run', error);
    }
  }

  /** @internal */
  invoke<Outcome>(request: Request, run: (fn: GraphFunction, args: EagerTensor[]) => Outcome): Outcome {
    if (this.closed)
      throw new TensorloomError('FailedPrecondition', 'the session must be open, got a closed one.', {
        op: 'Session.run',
      });
    const call = (values: Tensor[]): Outcome => {
      const { fn, handles } = this.functionFor(request);
      return run(fn, [...values.map((value) => value.concrete('Session.run')), ...handles]);
    };
    return eagerly(() => withResources(this.resources, () => withOperands(request.values, call)));
  }

  private functionFor({ parameters, results, effects, finished }: Boundary): {
    fn: GraphFunction;
    handles: readonly EagerTensor[];
  } {
    let key = '';
    for (const tensors of [parameters, results]) key += `${tensors.map(({ id }) => id).join()};`;
    for (const { index } of effects) key += `${index},`;
    for (const { index } of finished ?? []) key += `-${index}`;
    let entry = this.functions.get(key);
    if (entry === undefined) {
      const { nodes } = prune({ parameters, results, effects, finished });
      const unfed = nodes.find(({ op }) => op === placeholderOp);
      if (unfed !== undefined)
        throw invalidArgument(
          `each placeholder that is needed must be fed, got nothing for '${unfed.name}'.`,
          'Session.run',
        );
      // Opening the resources now keeps those nodes from cutting the plan on every run.
      const openers = nodes.filter(opensResource);
      const handles = openers.map(
        (node) =>
          eagerContext.execute(node.op, [], { ...node.attrs, shared_name: node.attrs.shared_name || node.name })[0],
      );
      const all = [...parameters, ...openers.map(({ outputs }) => outputs[0])];
      entry = {
        fn: new GraphFunction({ parameters: all, results, effects, finished }),
        handles: handles.map((handle) => handle.retain()),
      };
      this.functions.set(key, entry);
    }
    return entry;
  }

  private tensorOf(reference: unknown): GraphTensor {
    if (typeof reference === 'string') return this.graph.tensor(reference);
    if (reference instanceof GraphTensor && this.graph.owns(reference)) return reference;
    const remedy = reference instanceof GraphNode ? ' Put a node among the targets.' : '';
    throw invalidArgument(
      `each feed and fetch must be a tensor of the session's graph or its name, got ${describeValue(reference)}.${remedy}`,
    );
  }

  private nodeOf(reference: NodeReference): GraphNode {
    if (typeof reference === 'string') return this.graph.findNode(reference) ?? this.graph.tensor(reference).node;
    return reference instanceof GraphNode && reference.graph === this.graph ? reference : this.tensorOf(reference).node;
  }
}

function opensResource({ inputs, controlInputs, outputs, attrs }: GraphNode): boolean {
  return (
    inputs.length + controlInputs.length === 0 &&
    outputs.length === 1 &&
    outputs[0].dtype === 'resource' &&
    'shared_name' in attrs
  );
}

function feedFor({ name, dtype, staticShape, type }: GraphTensor, value: TensorLike): Tensor {
  const tensor = toTensor(value, dtype);
  if (tensor.dtype === dtype && compatibleShapes(tensor.staticShape, staticShape)) return tensor;
  throw invalidArgument(`the feed for '${name}' must be ${formatType(type)}, got ${formatType(tensor.type)}.`);
}

function checkBoundary({ parameters, results, effects }: Boundary): void {
  if (results.length + effects.length === 0) throw invalidArgument('there must be a fetch or a target, got none.');
  const twice = parameters.find((parameter, index) => parameters.indexOf(parameter) !== index);
  if (twice !== undefined) throw invalidArgument(`a tensor may be fed once, got '${twice.name}' twice.`);
}

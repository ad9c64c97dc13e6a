import { invalidArgument } from '../errors.ts';
import type { GraphNode, GraphTensor } from '../graph/node.ts';
import { prune, type Boundary } from '../graph/prune.ts';
import { replaceLeaves } from '../tensor/structure.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Fetched, Fetches, RunOptions, Session } from './session.ts';

/** One execution of a graph, spread over several calls. No node runs twice. */
export class PartialRun {
  private readonly unused: { feeds: Set<GraphTensor>; fetches: Set<GraphTensor>; targets: Set<GraphNode> };
  /** What was fed, and what was computed and is still to be read. */
  private readonly known = new Map<GraphTensor, Tensor>();
  private readonly finished = new Set<GraphNode>();

  /** @internal */
  constructor(
    private readonly session: Session,
    { parameters, results, effects }: Boundary,
  ) {
    this.unused = { feeds: new Set(parameters), fetches: new Set(results), targets: new Set(effects) };
  }

  /** Whether every feed, fetch and target has been used. */
  get done(): boolean {
    return Object.values(this.unused).every(({ size }) => size === 0);
  }

  /** Supplies some of the feeds and takes some of the fetches. Each may be used once. */
  run<const Given extends Fetches>(fetches: Given, options?: RunOptions): Fetched<Given> {
    const { parameters, values, results, effects } = this.session.request(fetches, options);
    const { feeds, fetches: unfetched, targets } = this.unused;
    const stray =
      parameters.find((each) => !feeds.has(each)) ??
      results.find((each) => !unfetched.has(each)) ??
      effects.find((each) => !targets.has(each));
    if (stray !== undefined) {
      throw invalidArgument(
        `each feed, fetch and target must be declared and used once, got '${stray.name}'.`,
        'PartialRun.run',
      );
    }
    const given = [...this.known.keys(), ...parameters];
    const now = prune({ parameters: given, results, effects, finished: this.finished });
    const early = [...feeds].find((feed) => now.used.has(feed) && !parameters.includes(feed));
    if (early !== undefined)
      throw invalidArgument(
        `a feed must come before the fetches that need it, got no '${early.name}'.`,
        'PartialRun.run',
      );

    const later = prune({
      parameters: [...given, ...feeds],
      results: [...unfetched],
      effects: [...targets],
      finished: this.finished,
    });
    const kept = now.nodes
      .flatMap(({ outputs }) => outputs)
      .filter((output) => later.used.has(output) && !given.includes(output) && !feeds.has(output));
    const request = {
      parameters: given,
      values: [...this.known.values(), ...values],
      results: [...results, ...kept],
      effects,
      finished: new Set(this.finished),
    };
    const computed = this.session.invoke(request, (fn, args) => fn.run(args));

    parameters.forEach((parameter, index) => this.known.set(parameter, values[index].retain()));
    kept.forEach((tensor, index) => this.known.set(tensor, computed[results.length + index]));
    for (const node of now.nodes) this.finished.add(node);
    for (const parameter of parameters) feeds.delete(parameter);
    for (const result of results) unfetched.delete(result);
    for (const effect of effects) targets.delete(effect);
    if (this.done) for (const value of this.known.values()) value.dispose();
    return replaceLeaves(fetches, computed) as Fetched<Given>;
  }
}

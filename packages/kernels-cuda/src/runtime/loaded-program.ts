import { TensorloomError, attributeTo } from '@tensorloom/core';
import {
  actionsOf,
  type Action,
  type Issue,
  type LibraryCall,
  type Location,
  type Part,
  type Preparation,
  type Program,
} from '../program/program.ts';
import type { Gpu } from './gpu.ts';
import { loadLaunches } from './launches.ts';
import type { Issuing } from './run-queue.ts';
import { Segment, type Binding } from './segment.ts';

type LoadedPart =
  | Segment
  | { readonly selector: Location; readonly bodies: readonly (readonly LoadedPart[])[] }
  | { readonly condition: Location; readonly body: readonly LoadedPart[] };

function prepareLibraryCall(preparation: Preparation, call: LibraryCall): Issue {
  const issue = call.prepare(preparation);
  if (issue !== undefined) return issue;
  if (call.fallback.length === 0) throw new TensorloomError('Internal', 'a library has no algorithm for this case.');
  preparation.gpu.fallbacks++;
  const launches = loadLaunches(preparation, call.fallback);
  return (slots) => launches.forEach((launch) => launch(slots));
}

/** A program with its kernels loaded and its library calls described. */
export class LoadedProgram {
  readonly actionCount: number;
  readonly #issues = new Map<Action, Issue>();
  readonly #parts: readonly LoadedPart[];
  readonly #releases: (() => void)[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly program: Program,
  ) {
    const actions = actionsOf(program.steps.flat());
    this.actionCount = actions.length;
    try {
      this.#prepare(actions);
    } catch (error) {
      this.dispose();
      throw error;
    }
    this.#parts = this.#arrange(program.steps.flat(), gpu.settings.graphs);
  }

  *issue(binding: Binding): Issuing {
    yield* this.#issueParts(this.#parts, binding);
  }

  /** Waits for each step by itself, to time it. */
  *issueTimed(binding: Binding, durations: Float64Array): Issuing {
    yield this.gpu.timeline.now();
    for (const [index, parts] of this.program.steps.entries()) {
      const start = performance.now();
      yield* this.#issueParts(this.#arrange(parts, false), binding);
      yield this.gpu.timeline.now();
      durations[index] = performance.now() - start;
    }
  }

  dispose(): void {
    for (const release of this.#releases.splice(0).reverse()) release();
  }

  #prepare(actions: readonly Action[]): void {
    const preparation: Preparation = { gpu: this.gpu, defer: (release) => this.#releases.push(release) };
    const launches = actions.filter((action) => action.kind === 'launch');
    loadLaunches(preparation, launches).forEach((issue, index) => this.#issues.set(launches[index], issue));
    for (const action of actions.filter((each) => each.kind === 'library')) {
      try {
        this.#issues.set(action, prepareLibraryCall(preparation, action));
      } catch (error) {
        throw attributeTo(action.label, error);
      }
    }
  }

  #arrange(parts: readonly Part[], graphs: boolean): LoadedPart[] {
    const arranged: LoadedPart[] = [];
    for (const part of parts) {
      if (part.kind === 'branch') {
        arranged.push({ selector: part.selector, bodies: part.bodies.map((body) => this.#arrange(body, graphs)) });
      } else if (part.kind === 'while') {
        arranged.push({ condition: part.condition, body: this.#arrange(part.body, graphs) });
      } else {
        const capturable = graphs && (part.kind === 'launch' || part.capturable);
        const last = arranged.at(-1);
        const segment =
          last instanceof Segment && last.capturable === capturable ? last : new Segment(this.gpu, capturable);
        if (segment !== last) arranged.push(segment);
        if (segment !== last && capturable) this.#releases.push(() => segment.dispose());
        segment.actions.push({ label: part.label, issue: this.#issues.get(part) as Issue });
      }
    }
    return arranged;
  }

  /** Gives false if it learnt that the run has failed, and stopped. */
  *#issueParts(parts: readonly LoadedPart[], binding: Binding): Generator<number, boolean, void> {
    for (const part of parts) {
      if (part instanceof Segment) {
        part.issue(binding);
      } else if ('selector' in part) {
        const chosen = yield* this.#read(part.selector, 4, binding);
        if (chosen === undefined) return false;
        if (!(yield* this.#issueParts(part.bodies[Math.min(chosen, part.bodies.length - 1)], binding))) return false;
      } else {
        for (let goesOn; (goesOn = yield* this.#read(part.condition, 1, binding)) !== 0;) {
          if (goesOn === undefined || !(yield* this.#issueParts(part.body, binding))) return false;
        }
      }
    }
    return true;
  }

  *#read(at: Location, bytes: 1 | 4, { slots }: Binding): Generator<number, number | undefined, void> {
    const value = this.gpu.reports.requestControl(at.addressIn(slots), bytes);
    yield this.gpu.timeline.now();
    return value();
  }
}

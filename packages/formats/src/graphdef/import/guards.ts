// Finds TensorFlow 1's conds. A Switch passes its value to one side and leaves the others dead, a node with a dead input
// is dead, and a Merge takes the input that lives. So each node runs under the conditions of all its inputs.
import { invalidArgument } from '@tensorloom/core';
import { readAttr } from '../attr-values.ts';
import { unimplemented } from '../failures.ts';
import { UNGUARDED, keyOf, type Condition, type Ref, type Step } from './steps.ts';

type Guard = readonly Condition[];

/** A tensor with the Switch nodes before it taken out. */
interface Source {
  readonly ref: Ref;
  readonly guard: Guard;
  readonly controls: readonly string[];
}

const includes = (guard: Guard, { key, branch }: Condition): boolean =>
  guard.some((each) => each.key === key && each.branch === branch);

function union(guards: readonly Guard[]): Guard {
  return guards.reduce((all, guard) => {
    const added = guard.filter((condition) => !includes(all, condition));
    return added.length === 0 ? all : [...all, ...added];
  }, UNGUARDED);
}

/** The guard that a Merge's inputs share, the selector that they differ by, and the input for each of its branches. */
function joinOf(name: string, guards: readonly Guard[]): { shared: Guard; joined: Condition; choices: number[] } {
  const shared = guards[0].filter((condition) => guards.every((guard) => includes(guard, condition)));
  const own = guards.map((guard) => guard.filter((condition) => !includes(shared, condition)));
  const [[first]] = own;
  const choices = guards.map((_, branch) => own.findIndex(([side]) => side?.branch === branch));
  const oneEach = own.every((sides) => sides.length === 1 && sides[0].key === first?.key);
  if (oneEach && guards.length === (first.count ?? 2) && !choices.includes(-1)) {
    return { shared, joined: { ...first, branch: undefined }, choices };
  }
  throw unimplemented(`a Merge must join one input from each side of one Switch, got other inputs for '${name}'.`);
}

class GuardFinder {
  readonly steps = new Map<string, Step>();
  private readonly switches = new Map<string, { data: Source; side: Omit<Condition, 'branch'> | undefined }>();

  add(step: Step): void {
    const sources = step.inputs.map((ref) => this.sourceOf(ref));
    const before = step.controls.map((name) => this.completionOf(name));
    const controls = [...sources, ...before].flatMap((source) => source.controls);
    const inputs = sources.map(({ ref }) => ref);
    const guards = [...sources, ...before].map(({ guard }) => guard);
    if (step.op === 'Switch' || step.op === '_SwitchN') {
      const data = { ref: inputs[0], guard: union(guards), controls };
      this.switches.set(step.name, { data, side: this.sideOf(step, sources[1]) });
    } else if (step.op === 'Merge' && inputs.length > 1) {
      const { shared, joined, choices } = joinOf(step.name, guards.slice(0, inputs.length));
      // A Merge runs though a control input from one of its own sides is dead.
      const waited = guards.slice(inputs.length).filter((each) => each.every(({ key }) => key !== joined.key));
      const guard = [...union([shared, ...waited]), joined];
      this.steps.set(step.name, { ...step, inputs, controls, guard, choices });
    } else {
      // A ControlTrigger runs whether its inputs are dead or not.
      const guard = step.op === 'ControlTrigger' ? UNGUARDED : union(guards);
      this.steps.set(step.name, { ...step, inputs, controls, guard });
    }
  }

  private guardAfter(name: string): Guard {
    const { guard, choices } = this.steps.get(name) as Step;
    return choices === undefined ? guard : guard.slice(0, -1);
  }

  private sourceOf(ref: Ref): Source {
    const found = this.switches.get(ref.node);
    if (found === undefined) return { ref, guard: this.guardAfter(ref.node), controls: [] };
    const { data, side } = found;
    if (ref.index >= (side?.count ?? 2)) {
      throw invalidArgument(`the Switch must have the output, got '${ref.node}:${ref.index}'.`);
    }
    return side === undefined ? data : { ...data, guard: union([data.guard, [{ ...side, branch: ref.index }]]) };
  }

  private completionOf(name: string): Omit<Source, 'ref'> {
    const data = this.switches.get(name)?.data;
    if (data === undefined) return { guard: this.guardAfter(name), controls: [name] };
    return { guard: data.guard, controls: [data.ref.node, ...data.controls] };
  }

  /** Undefined for a loop's Switch, whose body is simply not run once the condition fails. */
  private sideOf({ op, def }: Step, given: Source): Omit<Condition, 'branch'> | undefined {
    let selector = given.ref;
    let source = this.steps.get(selector.node) as Step;
    // One cond switches on its predicate and on copies of it.
    while (source.op === 'Identity' && source.inputs.length === 1) {
      [selector] = source.inputs;
      source = this.steps.get(selector.node) as Step;
    }
    if (source.op === 'LoopCond') return undefined;
    const count = op === '_SwitchN' ? Number(readAttr(def.attr.num_outs ?? {})) : undefined;
    // A cond inside another may have the same predicate, so the key tells how deep it lies.
    return { key: `${keyOf(selector)}/${count}/${given.guard.length}`, selector, count };
  }
}

/** Gives each of some sorted steps its guard, and takes out the Switch nodes. */
export function withGuards(steps: readonly Step[]): Step[] {
  const finder = new GuardFinder();
  for (const step of steps) finder.add(step);
  return [...finder.steps.values()];
}

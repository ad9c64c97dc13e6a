// Finds TensorFlow 1's loops. Enter takes a value into a frame and Exit takes one out, so each node's frame follows from
// its inputs. In a frame, each variable is Enter -> Merge -> Switch, and goes round through NextIteration.
import { invalidArgument } from '@tensorloom/core';
import { readAttr } from '../attr-values.ts';
import { located, unimplemented } from '../failures.ts';
import { withGuards } from './guards.ts';
import { GIVEN, UNGUARDED, byName, dependenciesOf, sortSteps, type Loop, type Ref, type Step } from './steps.ts';

/** The number of inputs of each op that only steers values. A Merge has any number but 0. */
export const DATAFLOW_OPS: ReadonlyMap<string, number | undefined> = new Map([
  ...['Enter', 'Exit', 'NextIteration', 'LoopCond'].map((op) => [op, 1] as const),
  ['Switch', 2],
  ['_SwitchN', 2],
  ['Merge', undefined],
  ['ControlTrigger', 0],
]);

class Frame {
  readonly members: Step[] = [];
  readonly exits: Step[] = [];
  readonly children = new Map<string, Frame>();

  constructor(
    readonly name: string,
    readonly parent?: Frame,
  ) {}

  child(name: string): Frame {
    const child = this.children.get(name) ?? new Frame(name, this);
    this.children.set(name, child);
    return child;
  }
}

function checkInputCount({ op, inputs }: Step): void {
  if (!DATAFLOW_OPS.has(op)) return;
  const count = DATAFLOW_OPS.get(op) ?? Math.max(inputs.length, 1);
  if (inputs.length !== count) throw invalidArgument(`${op} must have ${count} inputs, got ${inputs.length}.`);
}

function assignFrames(steps: readonly Step[]): Frame {
  const root = new Frame('');
  const outputFrames = new Map<string, Frame>();
  const place = (step: Step): Frame => {
    checkInputCount(step);
    const [frame = root, other] = new Set(dependenciesOf(step).flatMap((name) => outputFrames.get(name) ?? []));
    if (other !== undefined) {
      throw invalidArgument(`the inputs must be of one frame, got '${frame.name}' and '${other.name}'.`);
    }
    if (frame === root && ['Exit', 'NextIteration', 'LoopCond'].includes(step.op)) {
      throw invalidArgument(`${step.op} must be inside a loop, got one that no Enter leads to.`);
    }
    const home = step.op === 'Enter' ? frame.child(String(readAttr(step.def.attr.frame_name ?? {}))) : frame;
    (step.op === 'Exit' ? home.exits : home.members).push(step);
    return step.op === 'Exit' ? (home.parent as Frame) : home;
  };
  for (const step of steps)
    outputFrames.set(
      step.name,
      located('node', step.name, () => place(step)),
    );
  return root;
}

function variablesOf(members: ReadonlyMap<string, Step>, enters: readonly string[]): Loop['variables'] {
  return [...members.values()].flatMap(({ op, name, inputs }) => {
    const next = inputs.find(({ node }) => members.get(node)?.op === 'NextIteration');
    if (op !== 'Merge' || next === undefined) return [];
    const enter = enters.indexOf(inputs.find((ref) => ref !== next)?.node ?? '');
    if (inputs.length === 2 && enter >= 0) return [{ merge: name, enter, next }];
    throw unimplemented(`a loop's Merge must join one Enter and one NextIteration, got other inputs for '${name}'.`);
  });
}

/** One step for the loop, and an Identity of one of its outputs for each Exit. */
function foldLoop(frame: Frame): Step[] {
  const members = byName(frame.members);
  const entering = frame.members.filter(({ op }) => op === 'Enter');
  const enters = entering.map(({ name }) => name);
  const variables = variablesOf(members, enters);
  const conditions = frame.members.filter(({ op }) => op === 'LoopCond');
  if (conditions.length !== 1) throw unimplemented(`a loop must have one LoopCond, got ${conditions.length}.`);

  const given = [...variables.map(({ merge }) => merge), ...enters];
  const isGiven = new Set(given);
  const steps = stepsOf(frame, (step) =>
    isGiven.has(step.name) ? { ...step, op: GIVEN, inputs: [], controls: [] } : step,
  );
  const { def } = conditions[0];
  // No node's name has a space in it, so this one is new.
  const name = `${def.name} loop`;
  const outputFor = (exit: Step): Ref => {
    let source = members.get(exit.inputs[0].node);
    while (source?.op === 'Switch' || source?.op === 'Identity') source = members.get(source.inputs[0]?.node);
    const index = given.indexOf(source?.name ?? '');
    if (index >= 0) return { node: name, index };
    throw unimplemented(`an Exit must give one of the loop's values, got something else for '${exit.name}'.`);
  };
  return [
    {
      name,
      op: 'While',
      def,
      inputs: entering.map(({ inputs }) => inputs[0]),
      controls: entering.flatMap(({ controls }) => controls),
      guard: UNGUARDED,
      loop: { enters, variables, condition: { node: def.name, index: 0 }, steps },
    },
    ...frame.exits.map((exit) => ({ ...exit, inputs: [outputFor(exit)], controls: [] })),
  ];
}

function stepsOf(frame: Frame, adjust: (step: Step) => Step = (step) => step): Step[] {
  const loops = [...frame.children.values()].flatMap((child) => located('loop', child.name, () => foldLoop(child)));
  return withGuards(sortSteps([...frame.members.map(adjust), ...loops]));
}

/** Sorts the steps. Each loop becomes one step, and each step of a cond is given its guard. */
export function structure(steps: readonly Step[]): Step[] {
  const sorted = sortSteps(steps);
  return sorted.some(({ op }) => DATAFLOW_OPS.has(op)) ? stepsOf(assignFrames(sorted)) : sorted;
}

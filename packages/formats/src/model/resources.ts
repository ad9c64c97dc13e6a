// The variables and tables of one loaded model, which it shares with no other.
import { ResourceManager, VariableCell, eagerly, execute, withResources, type Tensor } from '@tensorloom/core';
import { readAttr } from '../graphdef/attr-values.ts';
import { located } from '../graphdef/failures.ts';
import { DATAFLOW_OPS } from '../graphdef/import/frames.ts';
import { registeredOp } from '../graphdef/import/nodes.ts';
import { type Ref, type Step } from '../graphdef/import/steps.ts';
import { neededBy, sourceFinder } from './parts.ts';

export const CREATES_RESOURCE = /^(VarHandleOp|(Mutable(Dense)?)?HashTable(OfTensors)?V2)$/;
/** The name that TensorFlow gives a resource that is not to be shared. */
const ANONYMOUS = 'cd2c89b7-88b7-44c8-ad83-06c2a9158347';
const PASSES_ON = ['Identity', 'Switch', 'Enter'];

export const createsResource = ({ op }: Step): boolean => CREATES_RESOURCE.test(op);

function sharedName({ def, name }: Step): string {
  const given = Buffer.from(def.attr.shared_name?.s ?? []).toString();
  return given === '' || given === ANONYMOUS ? name : given;
}

export const identify = (step: Step): string =>
  `${Buffer.from(step.def.attr.container?.s ?? []).toString()}\n${sharedName(step)}`;

/**
 * Of the steps that restore or initialise a model, those that act on the resources which `user` has. So an optimizer's
 * slots are never read, and the tables of other signatures may use ops that we lack.
 */
export function stepsServing(user: readonly Step[], steps: readonly Step[]): Step[] {
  const sourceOf = sourceFinder(steps, PASSES_ON);
  const candidates = steps.filter(({ op }) => !PASSES_ON.includes(op) && op !== 'ReadVariableOp');
  // TensorFlow 1 ties a constant to its branch by a control edge.
  const steers = steps.some(({ op }) => DATAFLOW_OPS.has(op));
  const before = steers ? undefined : ({ inputs }: Step): string[] => inputs.map(({ node }) => node);
  const wanted = new Set(user.filter(createsResource).map(identify));
  const isWanted = (step?: Step): boolean => step !== undefined && createsResource(step) && wanted.has(identify(step));
  let kept: Step[] = [];
  for (let known = 0; known < wanted.size;) {
    known = wanted.size;
    const acting = candidates.filter(({ inputs }) => inputs.some((ref) => isWanted(sourceOf(ref))));
    kept = neededBy(
      steps,
      acting.map(({ name }) => name),
      before,
    );
    for (const step of kept.filter(createsResource)) wanted.add(identify(step));
  }
  const names = new Set(kept.map(({ name }) => name));
  return kept.map((step) => ({ ...step, controls: step.controls.filter((name) => names.has(name)) }));
}

export class Resources {
  /** Each resource, and the first step that named it. */
  readonly created = new Map<string, { readonly node: string; readonly handle: Tensor }>();
  private readonly manager = new ResourceManager();

  /** The handle that each resource's step gives, by the step's name. `valueOf` gives a constant input. */
  handlesFor(steps: readonly Step[], valueOf: (ref: Ref) => Tensor): [string, Tensor][] {
    return steps.filter(createsResource).map((step) => {
      const known = this.created.get(identify(step)) ?? {
        node: step.name,
        handle: located('node', step.name, () => this.create(step, step.inputs.map(valueOf))),
      };
      this.created.set(identify(step), known);
      return [step.name, known.handle];
    });
  }

  private create(step: Step, inputs: readonly Tensor[]): Tensor {
    const op = registeredOp(step.op) as NonNullable<ReturnType<typeof registeredOp>>;
    const declared = Object.entries(step.def.attr).filter(([name]) => !name.startsWith('_'));
    const { attrs } = op.signature.flatten({
      ...Object.fromEntries(declared.map(([name, value]) => [name, readAttr(value)])),
      ...op.signature.name(inputs, {}),
      shared_name: sharedName(step),
    });
    const [handle] = withResources(this.manager, () => eagerly(() => execute(op, inputs, attrs)));
    // A tape knows a variable by its own handle.
    return VariableCell.behind(handle)?.handle ?? handle.retain();
  }
}

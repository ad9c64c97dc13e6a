// Puts the bodies of called functions in place of the calls. What is not needed can then be dropped node by node, and a
// run can be cut into plans anywhere.
import { TensorloomError, invalidArgument } from '@tensorloom/core';
import { unimplemented } from '../graphdef/failures.ts';
import { DATAFLOW_OPS } from '../graphdef/import/frames.ts';
import type { Body, Functions } from '../graphdef/import/functions.ts';
import { keyOf, newStep, type Ref, type Step } from '../graphdef/import/steps.ts';

/** A few functions that each call the next twice make more nodes than any memory holds. */
const MAX_NODES = 500_000;
const MAX_DEPTH = 100;

/** A body's constants would be outside the frame or the branch of its call. */
const steers = (steps: readonly Step[]): boolean => steps.some(({ op }) => DATAFLOW_OPS.has(op));

class Inliner {
  readonly steps: Step[] = [];
  /** What each output of a call has become. */
  private readonly results = new Map<string, Ref>();
  private readonly bodies = new Map<string, Body | undefined>();

  constructor(private readonly functions: Functions) {}

  add(step: Step, depth: number): void {
    if (this.steps.length > MAX_NODES) {
      throw new TensorloomError('ResourceExhausted', `a signature may have ${MAX_NODES} nodes, got more.`);
    }
    const body = this.bodyCalledBy(step);
    if (body === undefined) return void this.steps.push(step);
    if (depth > MAX_DEPTH)
      throw unimplemented(`calls may nest ${MAX_DEPTH} deep, got more. A function may call itself.`);
    if (body.args.length !== step.inputs.length) {
      throw invalidArgument(`the call '${step.name}' must have ${body.args.length} inputs, got ${step.inputs.length}.`);
    }
    const prefix = `${step.name}/_/`;
    const args = new Map(body.args.map((name, index) => [name, step.inputs[index]]));
    const rename = (ref: Ref): Ref => args.get(ref.node) ?? { ...ref, node: prefix + ref.node };
    const renameNode = (name: string): string => args.get(name)?.node ?? prefix + name;
    const start = step.controls.length === 0 ? [] : [`${prefix}_start`];
    for (const name of start) this.steps.push(newStep(name, 'NoOp', [], { controls: step.controls }));
    for (const inner of body.steps) {
      const controls = [...inner.controls.map(renameNode), ...start];
      this.add({ ...inner, name: prefix + inner.name, inputs: inner.inputs.map(rename), controls }, depth + 1);
    }
    body.returned.forEach((ref, index) => this.results.set(keyOf({ node: step.name, index }), rename(ref)));
    this.steps.push(newStep(step.name, 'NoOp', [], { controls: [...start, ...body.effects.map(renameNode)] }));
  }

  /** The step with its inputs led past the calls, whose effects it waits for. */
  connect(step: Step): Step {
    if (!step.inputs.some((ref) => this.results.has(keyOf(ref)))) return step;
    const controls = [...step.controls];
    const inputs = step.inputs.map((given) => {
      let ref = given;
      for (let hops = 0; this.results.has(keyOf(ref)) && hops < this.results.size; hops++) {
        controls.push(ref.node);
        ref = this.results.get(keyOf(ref)) as Ref;
      }
      return ref;
    });
    return { ...step, inputs, controls };
  }

  private bodyCalledBy({ op, def }: Step): Body | undefined {
    const name = op === 'PartitionedCall' || op === 'StatefulPartitionedCall' ? (def.attr.f?.func?.name ?? '') : op;
    if (!this.bodies.has(name)) {
      const body = this.functions.plainBody(name);
      this.bodies.set(name, body && !steers(body.steps) ? body : undefined);
    }
    return this.bodies.get(name);
  }
}

export function inlineCalls(steps: readonly Step[], functions: Functions): readonly Step[] {
  if (steers(steps)) return steps;
  const inliner = new Inliner(functions);
  for (const step of steps) inliner.add(step, 0);
  return inliner.steps.map((step) => inliner.connect(step));
}

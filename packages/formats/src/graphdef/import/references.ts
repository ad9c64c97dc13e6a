// TensorFlow 1 passes a variable or a table from op to op as a reference. Here each becomes a resource.
import type { AttrMap } from '../../proto/framework.ts';
import { located, unimplemented } from '../failures.ts';
import { byName, newStep, type Ref, type Step } from './steps.ts';

const VARIABLES: ReadonlySet<string> = new Set(['Variable', 'VariableV2']);

/** Each changes its first input, and gives it on. */
const UPDATES: ReadonlyMap<string, string> = new Map([
  ['Assign', 'AssignVariableOp'],
  ['AssignAdd', 'AssignAddVariableOp'],
  ['AssignSub', 'AssignSubVariableOp'],
  ...['Update', 'Add', 'Sub', 'Mul', 'Min', 'Max'].map((how) => [`Scatter${how}`, `ResourceScatter${how}`] as const),
]);

/** Each has the inputs, outputs and attrs of the op that it maps to. */
const RENAMED: ReadonlyMap<string, string> = new Map([
  ...['Switch', 'Merge', 'Identity', 'Enter', 'Exit', 'NextIteration'].map((op) => [`Ref${op}`, op] as const),
  ...[
    ...['HashTable', 'MutableHashTable', 'MutableHashTableOfTensors', 'InitializeTable', 'InitializeTableFromTextFile'],
    ...['Find', 'Insert', 'Size', 'Export', 'Import'].map((verb) => `LookupTable${verb}`),
  ].map((op) => [op, `${op}V2`] as const),
]);

export const REFERENCE_OPS: ReadonlySet<string> = new Set([
  ...VARIABLES,
  ...UPDATES.keys(),
  ...RENAMED.keys(),
  'IsVariableInitialized',
]);

const first = (node: string): Ref => ({ node, index: 0 });
const handleOf = ({ name }: Step): Ref => first(`${name}/_/handle`);

function read(name: string, variable: Step, controls: readonly string[] = []): Step {
  return newStep(name, 'ReadVariableOp', [handleOf(variable)], { attr: { dtype: variable.def.attr.dtype }, controls });
}

function handleStep(variable: Step): Step {
  const { dtype, shape, container, shared_name } = variable.def.attr;
  // The first op of this name had one spelling for a scalar and for an unknown shape.
  const isOpen = variable.op === 'Variable' && !shape?.shape?.dim?.length;
  const attr: AttrMap = {
    ...(container && { container }),
    ...(dtype && { dtype }),
    shape: isOpen || shape === undefined ? { value: 'shape', shape: { unknown_rank: true } } : shape,
    shared_name: shared_name?.s?.length ? shared_name : { value: 's', s: Buffer.from(variable.name) },
  };
  return newStep(handleOf(variable).node, 'VarHandleOp', [], { attr });
}

/** Each step keeps its name. That of a variable or an update gives the variable's value. */
export function withoutReferences(steps: readonly Step[]): readonly Step[] {
  if (!steps.some(({ op }) => REFERENCE_OPS.has(op))) return steps;
  const named = byName(steps);
  const variableBehind = (user: Step): Step => {
    let step = named.get(user.inputs[0]?.node);
    for (let hops = 0; step !== undefined && hops < steps.length; hops++, step = named.get(step.inputs[0]?.node)) {
      if (VARIABLES.has(step.op)) return step;
      if (!UPDATES.has(step.op) && !['RefSwitch', 'RefIdentity'].includes(step.op)) break;
    }
    throw unimplemented(`${user.op} must take a variable from outside any loop, got '${step?.op}'.`);
  };

  const rewrite = (step: Step): Step[] => {
    const { name, op, inputs, controls } = step;
    if (VARIABLES.has(op)) return [handleStep(step), read(name, step, controls)];
    if (op === 'IsVariableInitialized') {
      return [newStep(name, 'VarIsInitializedOp', [handleOf(variableBehind(step))], { controls })];
    }
    const update = UPDATES.get(op);
    if (update !== undefined) {
      const variable = variableBehind(step);
      const waits = inputs[0].node === variable.name ? controls : [...controls, inputs[0].node];
      const write = newStep(`${name}/_/write`, update, [handleOf(variable), ...inputs.slice(1)], { controls: waits });
      return [write, read(name, variable, [write.name])];
    }
    const renamed = RENAMED.get(op);
    const kept = renamed === undefined ? step : { ...step, op: renamed, def: { ...step.def, op: renamed } };
    // An op sees a reference as it is when the op runs, and so after all that the op waits for.
    const late = controls.length === 0 ? [] : inputs.filter(({ node }) => VARIABLES.has(named.get(node)?.op ?? ''));
    const reads = late.map(({ node }, index) => read(`${name}/_/read_${index}`, named.get(node) as Step, controls));
    return [
      ...reads,
      { ...kept, inputs: inputs.map((ref) => (late.includes(ref) ? first(reads[late.indexOf(ref)].name) : ref)) },
    ];
  };
  return steps.flatMap((step) => located('node', step.name, () => rewrite(step)));
}

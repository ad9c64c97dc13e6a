// Gives a selection its variables, tables and assets, and makes functions of its steps.
import {
  TensorloomError,
  Variable,
  VariableCell,
  constant,
  eagerly,
  execute,
  invalidArgument,
  isFloat,
  type EagerTensor,
  type GraphFunction,
  type GraphNode,
  type Storage,
  type Tensor,
  type TensorSpec,
} from '@tensorloom/core';
import { parseRegion } from '../checkpoint/slices.ts';
import { readAttr } from '../graphdef/attr-values.ts';
import { located, unimplemented } from '../graphdef/failures.ts';
import { GIVEN, newStep, type Ref, type Step } from '../graphdef/import/steps.ts';
import { inFile } from '../source/failures.ts';
import type { Endpoints, GraphFormat } from './graph-file.ts';
import { feedName, neededBy, outputOf, sourceFinder, tracePart } from './parts.ts';
import { Resources, createsResource, identify } from './resources.ts';
import { RESTORE, type ModelGraph, type Selection } from './selection.ts';
import { weightsAmong } from './weights.ts';

/** TensorFlow.js has no int64, so its models take and give int32 wherever their graphs have that. */
export function outerType(type: TensorSpec, format: GraphFormat): TensorSpec {
  return format === 'TF.js graph' && type.dtype === 'int64' ? { ...type, dtype: 'int32' } : type;
}

/** Does a step that only gives a variable a known value, as nearly all of a saver's do, with no graph built for it. */
function assignsAtOnce(
  { op, inputs }: Step,
  sourceOf: (ref: Ref) => Step | undefined,
  values: ReadonlyMap<string | undefined, Tensor>,
): boolean {
  const [resource, value] = inputs.map((ref) => values.get(sourceOf(ref)?.name));
  if (op !== 'AssignVariableOp' || resource === undefined || value === undefined) return false;
  const cell = VariableCell.of(resource);
  located('variable', cell.name, () => cell.assign(value as EagerTensor));
  return true;
}

export class Assembly {
  readonly variables: Variable[] = [];
  private readonly resources = new Resources();
  /** The variables that stand in for constants, by the name of the step. */
  private readonly thawed = new Map<string, Variable>();
  private readonly assetPaths: Tensor[] = [];
  /** The name in the checkpoint of each value that was read from it. */
  private readonly restored = new Map<Storage, string>();

  private constructor(readonly graph: ModelGraph) {}

  static async of(graph: ModelGraph, selection: Selection, trainable: boolean): Promise<Assembly> {
    const assembly = new Assembly(graph);
    assembly.checkOps(selection);
    await assembly.readAssets(selection);
    for (const steps of selection.initializers) await assembly.initialize(steps);
    assembly.collectVariables(selection.steps, trainable);
    return assembly;
  }

  private checkOps(selection: Pick<Selection, 'steps' | 'initializers'>): void {
    const unknown = this.graph.unsupportedOps(selection);
    if (unknown.length === 0) return;
    const remedy = `Add ${unknown.length > 1 ? 'them' : 'it'} with defineOp, or pass inputNames and outputNames that avoid it.`;
    throw new TensorloomError('Unimplemented', `each op must be supported, got ${unknown.join(', ')}. ${remedy}`);
  }

  functionOf(steps: readonly Step[], inputs: Endpoints, outputs: Endpoints): GraphFunction {
    const { graph, thawed } = this;
    const unfed = steps.filter(({ op }) => op === 'Placeholder').map(({ name }) => `'${name}'`);
    if (unfed.length > 0) throw invalidArgument(`each placeholder must be fed, got nothing for ${unfed.join(', ')}.`);
    const types = Object.values(inputs).map(({ type }) => type as TensorSpec);
    const values = this.valuesFor(steps, types.length);
    const reading = steps.flatMap((step) => {
      const variable = thawed.get(step.name);
      if (variable === undefined) return [step];
      const handle = newStep(`${step.name} handle`, GIVEN);
      values.set(handle.name, variable.handle);
      const details = { attr: { dtype: step.def.attr.dtype }, controls: step.controls };
      return [handle, newStep(step.name, 'ReadVariableOp', [outputOf(handle.name)], details)];
    });
    const castTo = (x: Tensor, { dtype }: TensorSpec): Tensor => (x.dtype === dtype ? x : x.cast(dtype));
    const binding = {
      parameters: types.map((type) => outerType(type, graph.file.format)),
      values,
      fetches: Object.keys(outputs).length,
      enter: (parameter: Tensor, index: number) => castTo(parameter, types[index]),
      leave: (result: Tensor) => castTo(result, outerType(result.type, graph.file.format)),
    };
    return tracePart(reading, graph.functions, binding, 'model');
  }

  /** The handles of resources and the paths of assets, whose feeds come after `inputCount` others. */
  private valuesFor(steps: readonly Step[], inputCount: number): Map<string, Tensor> {
    return new Map([
      ...this.assetPaths.map((path, index) => [feedName(inputCount + index), path] as const),
      ...this.resources.handlesFor(steps, this.constantFinder(steps)),
    ]);
  }

  private constantFinder(steps: readonly Step[]): (ref: Ref) => Tensor {
    const sourceOf = sourceFinder(steps);
    return (ref) => {
      const step = sourceOf(ref);
      if (step?.op === 'Const') return this.graph.dialect.valueOf(step.def);
      throw unimplemented(`'${ref.node}' must be a constant, got ${step?.op}.`);
    };
  }

  /** Reads only the assets whose paths some step is fed. */
  private async readAssets({ inputs, steps, initializers }: Selection): Promise<void> {
    const { source, assets = new Map<string, string>() } = this.graph.file;
    const isFed = (part: readonly Step[], index: number): boolean => part.some(({ name }) => name === feedName(index));
    for (const [index, name] of [...assets.values()].entries()) {
      const path = source.pathOf(name);
      this.assetPaths.push(constant(path));
      const isUsed =
        isFed(steps, Object.keys(inputs).length + index) || initializers.some((part) => isFed(part, index));
      if (isUsed) this.graph.dialect.assets.set(path, await source.read(name));
    }
  }

  private async initialize(part: readonly Step[]): Promise<void> {
    const restores = new Map(part.filter(({ op }) => op === RESTORE).map((step) => [step.name, step]));
    const reads = new Map<string, Ref>();
    const redirect = (ref: Ref): Ref => {
      if (!restores.has(ref.node)) return ref;
      reads.set(`${ref.node} ${ref.index}`, ref);
      return outputOf(`${ref.node} ${ref.index}`);
    };
    const rest = part
      .filter(({ op }) => op !== RESTORE)
      .map((step) => ({
        ...step,
        inputs: step.inputs.map(redirect),
        controls: step.controls.filter((name) => !restores.has(name)),
      }));
    const steps = [...[...reads.keys()].map((name) => newStep(name, GIVEN)), ...rest];
    const values = this.valuesFor(steps, 0);
    const tensors = await Promise.all([...reads.values()].map(this.restorer(part, restores)));
    [...reads.keys()].forEach((name, index) => values.set(name, tensors[index]));

    const { file, functions } = this.graph;
    const used = new Set(steps.flatMap(({ inputs }) => inputs.map(({ node }) => node)));
    const feedsRestore = new Set(neededBy(part, [...restores.keys()]).map(({ name }) => name));
    const ends = steps.filter(({ name }) => !used.has(name) && !feedsRestore.has(name));
    inFile((restores.size > 0 && file.checkpoint?.path) || file.path, () => {
      const sourceOf = sourceFinder(steps);
      const others = ends.filter((step) => !(restores.size > 0 && assignsAtOnce(step, sourceOf, values)));
      const fn = tracePart(
        neededBy(
          steps,
          others.map(({ name }) => name),
        ),
        functions,
        { values },
      );
      const run = (node: GraphNode, inputs: Tensor[]): Tensor[] =>
        located('node', node.name, () => execute(node.op, inputs, node.attrs));
      eagerly(() => fn.inline([], run));
    });
  }

  /** Reads an output of a Restore op from the model's own checkpoint, whatever prefix the op is given. */
  private restorer(part: readonly Step[], restores: ReadonlyMap<string, Step>): (ref: Ref) => Promise<Tensor> {
    const constantOf = this.constantFinder(part);
    const requests = new Map(
      [...restores].map(([name, { inputs, def }]) => {
        const [keys, slices] = inputs.slice(1).map((ref) => constantOf(ref).array<string>() as string[]);
        return [name, { keys, slices, dtypes: readAttr(def.attr.dtypes) as string[] }];
      }),
    );
    return async ({ node, index }) => {
      const { keys, slices, dtypes } = requests.get(node) as NonNullable<ReturnType<typeof requests.get>>;
      const [key, checkpoint] = [keys[index], this.graph.file.checkpoint];
      if (checkpoint === undefined) throw unimplemented(`only the saver may restore, got '${node}', which does too.`);
      const value = await (slices[index]
        ? checkpoint.readRegion(key, parseRegion(slices[index]))
        : checkpoint.read(key));
      if (value.dtype !== dtypes[index]) {
        throw invalidArgument(`in '${checkpoint.path}', '${key}' must be ${dtypes[index]}, got ${value.dtype}.`);
      }
      this.restored.set((value as EagerTensor).storage, key);
      return value;
    };
  }

  private collectVariables(steps: readonly Step[], trainable: boolean): void {
    const { file, dialect, functions } = this.graph;
    this.valuesFor(steps, 0);
    const assigns = functions.countOps(steps.map(({ def }) => def)).has('AssignVariableOp');
    const used = new Set(steps.filter(createsResource).map(identify));
    for (const [identity, { node, handle }] of this.resources.created) {
      const cell = VariableCell.behind(handle);
      if (cell === undefined || !used.has(identity)) continue;
      if (!cell.hasValue && !assigns) {
        const where =
          file.format === 'SavedModel' && !file.checkpoint
            ? file.source.pathOf('variables/variables.index')
            : undefined;
        const remedy = where ? `'${where}' is missing.` : 'The file has none for it.';
        throw new TensorloomError(
          'NotFound',
          `each variable must have a value, got none for '${cell.name}'. ${remedy}`,
        );
      }
      const key = cell.hasValue ? this.restored.get(cell.current.storage) : undefined;
      cell.trainable = isFloat(cell.content.dtype) && (file.isTrainable?.({ node, key }) ?? true);
      this.variables.push(Variable.over(cell));
    }
    this.restored.clear();
    for (const { name, def } of trainable ? weightsAmong(steps) : []) {
      const value = dialect.valueOf(def);
      if (isFloat(value.dtype) && value.rank > 0) this.thawed.set(name, new Variable(value, { name }));
    }
    this.variables.push(...this.thawed.values());
  }
}

import { eagerly, executingEagerly } from '../context/context.ts';
import { callableOf, defineOp, execute, primitive, type OpFunction } from '../context/execute.ts';
import { CustomDeviceTensor } from '../device/custom-device.ts';
import { attributeTo, invalidArgument } from '../errors.ts';
import { placeholderOp } from '../graph/basic-ops.ts';
import { GraphTensor } from '../graph/node.ts';
import { prune } from '../graph/prune.ts';
import { assignVariableOp, readVariableOp } from '../primitives/variable-ops.ts';
import { input, type InputDef } from '../registry/inputs.ts';
import { toTensor, type TensorLike } from '../tensor/constant.ts';
import { NUMERIC, type DType } from '../tensor/dtype.ts';
import { checkOptions } from '../tensor/options.ts';
import { checked, oneOf } from '../tensor/rules.ts';
import { UNKNOWN_DIM, checkShape, type PartialShape } from '../tensor/shape.ts';
import { Tensor, formatType, type EagerTensor, type TensorType } from '../tensor/tensor.ts';
import { VariableCell, checkAssignable } from '../tensor/variable-cell.ts';
import { GraphRunner } from './graph-runner.ts';
import { activeReplica, currentStrategy, type Strategy, type Write } from './strategy.ts';

export const ReadVariableOp = callableOf(readVariableOp);
export const AssignVariableOp = callableOf(assignVariableOp);

type UpdateOp = OpFunction<{ resource: InputDef<false>; value: InputDef<false> }, Record<never, never>, readonly []>;

function defineUpdate(name: string, fn: 'add' | 'subtract'): UpdateOp {
  return defineOp(name, {
    inputs: { resource: input.tensor('resource'), value: input.tensor('dtype', NUMERIC) },
    outputs: [],
    stateful: true,
    infer({ resource, value }) {
      assignVariableOp.infer([resource, value], {});
      return [];
    },
    expand({ resource, value }) {
      const current = ReadVariableOp({ resource, dtype: value.dtype });
      checkAssignable(current.type, value);
      return AssignVariableOp({ resource, value: primitive('apply', [current, value], { fn })[0] });
    },
  });
}

export const AssignAddVariableOp = defineUpdate('AssignAddVariableOp', 'add');
export const AssignSubVariableOp = defineUpdate('AssignSubVariableOp', 'subtract');

const WRITES = { assign: AssignVariableOp, add: AssignAddVariableOp, subtract: AssignSubVariableOp };

/** Writes to the copy of the replica that is running, or to every copy if none is. */
export function writeDirectly({ handle }: Variable, write: Write, value: Tensor): void {
  WRITES[write]({ resource: handle, value });
}

const SYNCHRONIZATIONS = ['auto', 'none', 'on_write', 'on_read'] as const;
const AGGREGATIONS = ['none', 'sum', 'mean', 'only_first_replica'] as const;

/** When the replicas of a distributed variable are brought together: on each assignment, on each read, or never. */
export type Synchronization = (typeof SYNCHRONIZATIONS)[number];

/** How the replicas' values become one. */
export type Aggregation = (typeof AGGREGATIONS)[number];

export interface VariableOptions {
  readonly name?: string;
  /** The dtype of an initial value that is not a tensor. */
  readonly dtype?: DType;
  /** Whether tapes watch it without being asked. True by default, unless it is synchronised on read. */
  readonly trainable?: boolean;
  /** 'auto' by default, which is 'on_write' under a strategy. */
  readonly synchronization?: Synchronization;
  /** 'none' by default. */
  readonly aggregation?: Aggregation;
  /** The shapes that it may be assigned, with -1 or null where they may vary. By default, only its first. */
  readonly shape?: PartialShape;
}

let created = 0;

/** How many variables have ever been made, by which `tf.function` notices a body that makes some. */
export function variablesCreated(): number {
  return created;
}

/** A traced initial value is computed now, from the nodes that it needs. */
function valueNow(tensor: Tensor): EagerTensor {
  if (!(tensor instanceof GraphTensor)) return eagerly(() => tensor.concrete('Variable').retain());
  const { nodes } = prune({ parameters: [], results: [tensor], effects: [] }, { dataOnly: true });
  if (nodes.some(({ op }) => op === placeholderOp)) {
    throw invalidArgument(
      "the initial value must not depend on a traced function's arguments. Make the variable outside.",
    );
  }
  return new GraphRunner(nodes, [], [tensor]).run([])[0];
}

function makeCell(initial: TensorLike | (() => TensorLike), options: VariableOptions): VariableCell {
  checkOptions('Variable', options, ['name', 'dtype', 'trainable', 'shape', 'synchronization', 'aggregation']);
  const { name = 'Variable', trainable = options.synchronization !== 'on_read' } = options;
  if (initial instanceof VariableCell) return initial;
  const given = typeof initial === 'function' ? eagerly(initial) : initial;
  using value = given instanceof CustomDeviceTensor ? given : valueNow(toTensor(given, options.dtype));
  if (options.dtype !== undefined && options.dtype !== value.dtype) {
    throw invalidArgument(`the initial value must be ${options.dtype}, got ${formatType(value.type)}. Cast it first.`);
  }
  const shape =
    options.shape === undefined ? value.shape : options.shape && [...checkShape(options.shape, UNKNOWN_DIM)];
  const cell = new VariableCell(name, { dtype: value.dtype, shape }, trainable);
  if (value instanceof CustomDeviceTensor) AssignVariableOp({ resource: cell.handle, value });
  else cell.assign(value);
  return cell;
}

/** A tensor that can be assigned to. Used as an input, it gives its value at that moment. */
export class Variable extends Tensor {
  readonly synchronization: Synchronization;
  readonly aggregation: Aggregation;
  /** @internal Set on one that is synchronised on read, once its copies may differ. */
  keptApartBy: Strategy | undefined;
  private readonly cell: VariableCell;

  /** A function as the initial value is called at once, and outside any trace. */
  constructor(initialValue: TensorLike | (() => TensorLike), options: VariableOptions = {}) {
    let cell: VariableCell;
    try {
      cell = makeCell(initialValue, options);
    } catch (error) {
      throw attributeTo('Variable', error);
    }
    super('variable', cell.handle.id, cell.content.dtype, cell.content.shape);
    this.cell = cell;
    const { synchronization = 'auto', aggregation = 'none' } = options;
    const op = `Variable '${cell.name}'`;
    this.synchronization = checked(op, 'synchronization', synchronization, oneOf(...SYNCHRONIZATIONS));
    this.aggregation = checked(op, 'aggregation', aggregation, oneOf(...AGGREGATIONS));
    created++;
    if (cell.hasValue) currentStrategy()?.mirror([this]);
  }

  /** @internal The variable over a cell that a graph made. */
  static over(cell: VariableCell): Variable {
    return new Variable(cell as never);
  }

  get name(): string {
    return this.cell.name;
  }

  get trainable(): boolean {
    return this.cell.trainable;
  }

  set trainable(trainable: boolean) {
    this.cell.trainable = trainable;
  }

  /** The resource tensor that variable ops take. */
  get handle(): Tensor {
    activeReplica.value?.settle(this);
    return this.cell.handle;
  }

  override get type(): TensorType {
    return this.cell.content;
  }

  /** Its value now, which later assignments do not change. */
  value(): Tensor {
    return this.across?.readAcross(this) ?? execute(readVariableOp, [this.handle], { dtype: this.dtype })[0];
  }

  assign(value: TensorLike): this {
    return this.update('assign', value);
  }

  assignAdd(delta: TensorLike): this {
    return this.update('add', delta);
  }

  assignSub(delta: TensorLike): this {
    return this.update('subtract', delta);
  }

  knownValues(): undefined {
    return undefined;
  }

  concrete(reader: string): EagerTensor {
    if (!executingEagerly() || this.across !== undefined) return this.value().concrete(reader);
    try {
      return this.cell.current;
    } catch (error) {
      throw attributeTo(reader, error);
    }
  }

  override operand(): Tensor {
    return this.value();
  }

  retain(): Tensor {
    return this.value();
  }

  /** Frees the value. The variable cannot be read again until it is assigned. */
  dispose(): void {
    this.cell.clear();
  }

  override toString(): string {
    const description = this.cell.hasValue ? this.cell.current.toString() : `${super.toString()} (disposed)`;
    return `Variable '${this.name}'${description.slice('Tensor'.length)}`;
  }

  /** The strategy whose replicas it stands for all at once, if it does. */
  private get across(): Strategy | undefined {
    return activeReplica.value === undefined ? this.keptApartBy : undefined;
  }

  private update(write: Write, value: TensorLike): this {
    const tensor = toTensor(value, this.dtype);
    if (activeReplica.value !== undefined) activeReplica.value.write(this, write, tensor);
    else if (this.across !== undefined) this.across.writeAcross(this, write, tensor);
    else writeDirectly(this, write, tensor);
    if (tensor !== value) tensor.dispose();
    return this;
  }
}

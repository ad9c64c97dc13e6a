import { ProgramBuilder } from '../compiler/builder.ts';
import { programOf, type Bodies, type Update, type Value } from '../compiler/ir.ts';
import type { Extra } from '../compiler/plan.ts';
import { TensorloomError, attributeTo } from '../errors.ts';
import type { PrimitiveName } from '../primitives/primitives.ts';
import type { ValueType } from '../primitives/type-rule.ts';
import { assignVariableOp, readVariableOp } from '../primitives/variable-ops.ts';
import type { Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { isPlain, type DType } from '../tensor/dtype.ts';
import { compatibleShapes, type Shape } from '../tensor/shape.ts';
import {
  SymbolicTensor,
  formatType,
  type EagerTensor,
  type KnownValues,
  type Tensor,
  type TensorType,
} from '../tensor/tensor.ts';
import { VariableCell } from '../tensor/variable-cell.ts';
import { evaluateOnHost, type Binding } from './compiled-program.ts';
import { activeContext, eagerly, withContext, type Context } from './context.ts';

/** An op cannot join a plan: it runs in JavaScript, or a shape depends on data. The caller runs it step by step. */
export class NeedsData extends Error {}

class LoweredTensor extends SymbolicTensor {
  constructor(
    readonly value: Value,
    private readonly lowering: Lowering,
  ) {
    super(value);
  }

  knownValues(): KnownValues | undefined {
    return this.concrete().knownValues();
  }

  override fixedValues(): KnownValues | undefined {
    return this.lowering.varies(this.value) ? undefined : this.knownValues();
  }

  concrete(): EagerTensor {
    return this.lowering.resolve(this.value);
  }
}

/** The rows of a list that holds nothing yet, and whose first item will settle their shape. */
export interface BlankRows {
  readonly dtype: DType;
  zeros(itemShape: Shape): Tensor;
}

/** A list whose length and element shape are fixed, held as one tensor of rows. It cannot leave its plan. */
export class DenseList extends SymbolicTensor {
  constructor(private readonly held: Tensor | BlankRows) {
    super({ dtype: 'variant', shape: [] });
  }

  get rows(): Tensor {
    if (this.blank === undefined) return this.held as Tensor;
    throw new NeedsData();
  }

  get blank(): BlankRows | undefined {
    return 'zeros' in this.held ? this.held : undefined;
  }

  override get type(): TensorType {
    return { ...super.type, content: { dtype: this.held.dtype, shape: null } };
  }

  knownValues(): undefined {
    return undefined;
  }

  concrete(): never {
    throw new NeedsData();
  }
}

/** A variable's value when the program starts, and its latest. */
interface VariableState {
  readonly initial: Value;
  current: Value;
}

/** The context that expands composites into primitives for one set of concrete shapes, and builds a program of them. */
export abstract class Lowering implements Context {
  readonly builder = new ProgramBuilder();
  private readonly constants = new Map<number, Value>();
  private readonly variables = new Map<VariableCell, VariableState>();
  private readonly resolved = new Map<Value, EagerTensor>();
  private readonly varying = new Set<Value>();
  private depth = 0;

  /** `extras` are those of the backend that will run the program. */
  constructor(readonly extras: readonly Extra[]) {}

  execute(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[] {
    if (this.depth++ === 0) this.builder.label = op.name;
    try {
      return this.lower(op, inputs, attrs).map((output) =>
        output.dtype === 'resource' || output instanceof DenseList ? output : this.wrap(this.valueOf(output)),
      );
    } catch (error) {
      throw attributeTo(op.name, error);
    } finally {
      this.depth--;
    }
  }

  wrap(value: Value): Tensor {
    return new LoweredTensor(value, this);
  }

  valueOf(tensor: Tensor): Value {
    if (tensor instanceof LoweredTensor) return tensor.value;
    if (!isPlain(tensor.dtype)) throw new NeedsData();
    const value = this.constants.get(tensor.id) ?? this.builder.constant(tensor.concrete(this.builder.label));
    this.constants.set(tensor.id, value);
    return value;
  }

  /** Whether a value may differ from one run to the next. */
  varies(value: Value): boolean {
    return this.varying.has(value);
  }

  /** Computes a value now, which works if the parameters that it depends on may be looked at. */
  resolve(value: Value): EagerTensor {
    if (value.source.op === 'constant') return value.source.attrs.tensor;
    if (value.source.op === 'parameter') return this.parameterValue(value.source.attrs.index, true);
    let tensor = this.resolved.get(value);
    if (tensor === undefined) {
      const program = programOf([value]);
      const bindings: Binding[] = [];
      for (const { op, attrs } of program.instructions) {
        if (op === 'parameter')
          bindings[attrs.index] = { kind: 'constant', tensor: this.parameterValue(attrs.index, false) };
      }
      [tensor] = evaluateOnHost(program, bindings);
      this.resolved.set(value, tensor);
    }
    return tensor;
  }

  variable(cell: VariableCell): VariableState {
    let state = this.variables.get(cell);
    if (state === undefined) {
      const initial = this.initialValueOf(cell);
      this.variables.set(cell, (state = { initial, current: initial }));
    }
    return state;
  }

  changedVariables(): Map<VariableCell, Update> {
    const changed = [...this.variables].filter(([, { initial, current }]) => current !== initial && initial.size > 0);
    return new Map(changed.map(([cell, { initial, current }]) => [cell, { variable: initial, value: current }]));
  }

  control(bodies: Bodies, inputs: readonly Value[], types: readonly ValueType[]): readonly Value[] {
    return this.derivedFrom(inputs, this.builder.control(bodies, inputs, types));
  }

  protected parameter(index: number, { dtype, shape }: ValueType, varying: boolean): Value {
    const value = this.builder.parameter(index, { dtype, shape });
    if (varying) this.varying.add(value);
    return value;
  }

  protected abstract initialValueOf(cell: VariableCell): Value;

  /** Throws `NeedsData` if it may not be looked at. `direct` says that it is itself what is asked for. */
  protected abstract parameterValue(index: number, direct: boolean): EagerTensor;

  private derivedFrom(inputs: readonly Value[], values: readonly Value[]): readonly Value[] {
    if (inputs.some((input) => this.varying.has(input))) for (const value of values) this.varying.add(value);
    return values;
  }

  private lower(op: Op, inputs: readonly Tensor[], attrs: Attrs): readonly Tensor[] {
    if (op.primitive !== undefined) {
      const operands = inputs.map((input) => this.valueOf(input));
      const values = this.builder.primitive(op.primitive as PrimitiveName, operands, attrs as never);
      return this.derivedFrom(operands, values).map((value) => this.wrap(value));
    }
    const types = op.infer(inputs, attrs);
    if (op === readVariableOp) return [this.wrap(this.variable(VariableCell.of(inputs[0])).current)];
    if (op === assignVariableOp) {
      this.variable(VariableCell.of(inputs[0])).current = this.valueOf(inputs[1]);
      return [];
    }
    const { expand } = op;
    const outputs = expand ? withContext(this, () => expand(inputs, attrs)) : this.foldHostOp(op, inputs, attrs);
    checkOutputs(outputs, types);
    return outputs;
  }

  /** A host op of constants, such as one that computes with shapes, runs once, now. */
  private foldHostOp(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[] {
    const { host } = op;
    if (op.stateful || host === undefined || inputs.some((input) => this.varies(this.valueOf(input)))) {
      throw new NeedsData();
    }
    const values = inputs.map((input) => input.concrete(op.name));
    return eagerly(() => host(values, attrs));
  }
}

/** In an expansion: whether it is being lowered for a backend that has this. */
export function hasExtra(extra: Extra): boolean {
  const context = activeContext();
  return context instanceof Lowering && context.extras.includes(extra);
}

/** Holds each op's implementation to its shape function, on which every trace relies. */
export function checkOutputs(outputs: readonly Tensor[], types: readonly TensorType[]): void {
  const matches = ({ dtype, staticShape }: Tensor, index: number): boolean =>
    dtype === types[index].dtype && compatibleShapes(staticShape, types[index].shape);
  if (outputs.length === types.length && outputs.every(matches)) return;
  const [promised, got] = [types, outputs.map(({ type }) => type)].map((each) => each.map(formatType).join(', '));
  throw new TensorloomError('Internal', `the outputs must be ${promised} as the shape function says, got ${got}.`);
}

import { ProgramBuilder } from '../compiler/builder.ts';
import { programOf, type Value } from '../compiler/ir.ts';
import type { Backend } from '../device/backend.ts';
import { TensorloomError, attributeTo } from '../errors.ts';
import type { PrimitiveName } from '../primitives/primitives.ts';
import type { ValueType } from '../primitives/type-rule.ts';
import { assignVariableOp, readVariableOp } from '../primitives/variable-ops.ts';
import type { Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { isInteger, isPlain } from '../tensor/dtype.ts';
import { compatibleShapes, isFullyKnown } from '../tensor/shape.ts';
import {
  SymbolicTensor,
  formatType,
  type EagerTensor,
  type KnownValues,
  type Tensor,
  type TensorType,
} from '../tensor/tensor.ts';
import { VariableCell } from '../tensor/variable-cell.ts';
import { CompiledProgram, evaluateOnHost, type Binding } from './compiled-program.ts';
import { eagerly, withContext, type Context } from './context.ts';

/** An op cannot join a plan: it runs in JavaScript, or a shape depends on data. The caller runs it step by step. */
export class NeedsData extends Error {}

/** The most integers in an argument that a plan is specialised on, when a shape is computed from it or is it. */
const MAX_SPECIALIZED_SOURCE = 16;
const MAX_SPECIALIZED_VALUE = 1024;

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

/** A variable's value when the program starts, and its latest. */
interface VariableState {
  readonly initial: Value;
  current: Value;
}

/** The context that expands composites into primitives for one set of concrete shapes, and builds a program of them. */
export class Lowering implements Context {
  /** Stand-ins for the arguments. One that no plan can hold stands for itself. */
  readonly parameters: readonly Tensor[];
  /** The arguments whose values were looked at. The program is right only for those values. */
  readonly specializedOn = new Set<number>();
  private readonly builder = new ProgramBuilder();
  private readonly bindings: Binding[] = [];
  private readonly constants = new Map<number, Value>();
  private readonly variables = new Map<VariableCell, VariableState>();
  private readonly resolved = new Map<Value, EagerTensor>();
  /** Values that depend on a parameter. */
  private readonly varying = new Set<Value>();
  private depth = 0;

  constructor(private readonly args: readonly EagerTensor[]) {
    this.parameters = args.map((arg, index) =>
      isPlain(arg.dtype) ? new LoweredTensor(this.bind({ kind: 'argument', index }, arg as ValueType), this) : arg,
    );
  }

  execute(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[] {
    if (this.depth++ === 0) this.builder.label = op.name;
    try {
      return this.lower(op, inputs, attrs).map((value) => new LoweredTensor(value, this));
    } catch (error) {
      throw attributeTo(op.name, error);
    } finally {
      this.depth--;
    }
  }

  compile(results: readonly Tensor[], backend: Backend): CompiledProgram {
    const values = results.map((result) => this.valueOf(result));
    const updates = [...this.variables.values()]
      .filter(({ initial, current }) => current !== initial && initial.size > 0)
      .map(({ initial, current }) => ({ variable: initial, value: current }));
    const program = { instructions: this.builder.instructions, results: values, updates };
    return new CompiledProgram(program, this.bindings, backend, evaluateOnHost);
  }

  varies(value: Value): boolean {
    return this.varying.has(value);
  }

  /** Computes a value now, which works if it depends only on constants and on small integer arguments. */
  resolve(value: Value): EagerTensor {
    if (value.source.op === 'constant') return value.source.attrs.tensor;
    const known = this.resolved.get(value);
    if (known !== undefined) return known;
    const program = programOf([value]);
    const sources = program.instructions.flatMap(({ op, attrs, outputs: [parameter] }) => {
      if (op !== 'parameter') return [];
      const binding = this.bindings[attrs.index];
      const limit = parameter === value ? MAX_SPECIALIZED_VALUE : MAX_SPECIALIZED_SOURCE;
      const discrete = isInteger(parameter.dtype) || parameter.dtype === 'bool';
      if (binding.kind !== 'argument' || !discrete || parameter.size > limit) throw new NeedsData();
      return [binding.index];
    });
    for (const index of sources) this.specializedOn.add(index);
    const tensor =
      value.source.op === 'parameter' ? this.args[sources[0]] : evaluateOnHost(program, this.bindings, this.args)[0];
    this.resolved.set(value, tensor);
    return tensor;
  }

  private lower(op: Op, inputs: readonly Tensor[], attrs: Attrs): readonly Value[] {
    if (op.primitive !== undefined) {
      const operands = inputs.map((input) => this.valueOf(input));
      const values = this.builder.primitive(op.primitive as PrimitiveName, operands, attrs as never);
      if (operands.some((operand) => this.varying.has(operand))) for (const value of values) this.varying.add(value);
      return values;
    }
    const types = op.infer(inputs, attrs);
    if (op === readVariableOp) return [this.variable(inputs[0]).current];
    if (op === assignVariableOp) {
      this.variable(inputs[0]).current = this.valueOf(inputs[1]);
      return [];
    }
    const { expand } = op;
    const outputs = expand ? withContext(this, () => expand(inputs, attrs)) : this.foldHostOp(op, inputs, attrs);
    checkOutputs(outputs, types);
    return outputs.map((output) => this.valueOf(output));
  }

  /** A host op of constants, such as one that computes with shapes, runs once, now. */
  private foldHostOp(op: Op, inputs: readonly Tensor[], attrs: Attrs): Tensor[] {
    const { host } = op;
    if (op.stateful || host === undefined || inputs.some((input) => this.varying.has(this.valueOf(input)))) {
      throw new NeedsData();
    }
    const values = inputs.map((input) => input.concrete(op.name));
    return eagerly(() => host(values, attrs));
  }

  private valueOf(tensor: Tensor): Value {
    if (tensor instanceof LoweredTensor) return tensor.value;
    if (!isPlain(tensor.dtype)) throw new NeedsData();
    const value = this.constants.get(tensor.id) ?? this.builder.constant(tensor.concrete(this.builder.label));
    this.constants.set(tensor.id, value);
    return value;
  }

  private bind(binding: Binding, { dtype, shape }: ValueType): Value {
    const value = this.builder.parameter(this.bindings.push(binding) - 1, { dtype, shape });
    this.varying.add(value);
    return value;
  }

  private variable(handle: Tensor): VariableState {
    const cell = VariableCell.of(handle);
    let state = this.variables.get(cell);
    if (state === undefined) {
      if (!cell.hasValue || !isPlain(cell.content.dtype) || !isFullyKnown(cell.content.shape)) throw new NeedsData();
      const index = this.args.findIndex((arg) => VariableCell.behind(arg) === cell);
      const initial = this.bind(
        index < 0 ? { kind: 'variable', cell } : { kind: 'handle', index },
        cell.content as ValueType,
      );
      state = { initial, current: initial };
      this.variables.set(cell, state);
    }
    return state;
  }
}

/** Holds each op's implementation to its shape function, on which every trace relies. */
export function checkOutputs(outputs: readonly Tensor[], types: readonly TensorType[]): void {
  const matches = ({ dtype, staticShape }: Tensor, index: number): boolean =>
    dtype === types[index].dtype && compatibleShapes(staticShape, types[index].shape);
  if (outputs.length === types.length && outputs.every(matches)) return;
  const [promised, got] = [types, outputs.map(({ type }) => type)].map((each) => each.map(formatType).join(', '));
  throw new TensorloomError('Internal', `the outputs must be ${promised} as the shape function says, got ${got}.`);
}

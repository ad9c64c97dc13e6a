import { TensorloomError } from '../errors.ts';
import type { KernelName } from '../primitives/kernel-attrs.ts';
import { KERNEL_TRAITS } from '../primitives/kernel-rules.ts';
import {
  primitiveTypes,
  type FusibleAttrs,
  type PrimitiveAttrs,
  type PrimitiveName,
} from '../primitives/primitives.ts';
import type { Reduction } from '../primitives/scalar-functions.ts';
import { byteLengthOf, type ValueType } from '../primitives/type-rule.ts';
import { constant } from '../tensor/constant.ts';
import { integerRange, isHalf, isInteger, type PlainDType } from '../tensor/dtype.ts';
import { denseStrides, sizeOf, type Shape } from '../tensor/shape.ts';
import { formatType, type EagerTensor } from '../tensor/tensor.ts';
import {
  constantInstruction,
  createInstruction,
  type Bodies,
  type Instruction,
  type InstructionAttrs,
  type Opcode,
  type Value,
} from './ir.ts';
import { denseLayout, type Layout } from './layout.ts';

/** What a reduction gives for no elements. */
export function identityOfReduction(combine: Reduction, dtype: PlainDType): number | bigint {
  if (combine === 'sum' || combine === 'product') return combine === 'sum' ? 0 : 1;
  const [least, most] = isInteger(dtype) ? integerRange(dtype) : dtype === 'bool' ? [0, 1] : [-Infinity, Infinity];
  return combine === 'max' ? least : most;
}

/** A loop starts and finishes its totals anew for each batch, which costs more than a batch this small does. */
const MAX_UNROLLED_ROWS = 8;
const MAX_UNROLLED_BATCH = 512;
const MIN_UNROLLED_BATCHES = 256;
const COMBINERS = { sum: 'add', product: 'multiply', max: 'maximum', min: 'minimum' } as const;

type Emitter<Attrs> = (inputs: readonly Value[], attrs: Attrs, type: ValueType) => Value;

/** Turns primitives into instructions, in the few normal forms that passes and backends rely on. */
export class ProgramBuilder {
  readonly instructions: Instruction[] = [];
  /** The label of the instructions that come next. */
  label = '';

  private readonly fusible: { readonly [Name in keyof FusibleAttrs]: Emitter<FusibleAttrs[Name]> } = {
    apply: (inputs, { fn }, type) => this.add('apply', { fn }, inputs, [type])[0],
    iota: (_, __, type) => this.add('iota', {}, [], [type])[0],
    reshape: ([x], { shape }) => this.view(x, denseLayout(shape)),
    bitcast: (inputs, _, type) => this.add('bitcast', {}, inputs, [type])[0],
    broadcast: ([x], { shape }) => this.broadcast(x, shape),
    transpose: ([x], { permutation }, { shape }) => {
      const dense = denseStrides(x.shape);
      return this.view(x, { shape, strides: permutation.map((axis) => dense[axis]), offset: 0 });
    },
    slice: ([x], { start, step, shape }) => {
      const dense = denseStrides(x.shape);
      const offset = start.reduce((sum, index, axis) => sum + index * dense[axis], 0);
      return this.view(x, {
        shape,
        strides: dense.map((stride, axis) => (shape[axis] > 1 ? stride * step[axis] : 0)),
        offset,
      });
    },
    reduce: ([x], { combine, axes }, type) => this.reduce(x, combine, axes, type),
  };

  parameter(index: number, type: ValueType): Value {
    return this.add('parameter', { index }, [], [type])[0];
  }

  constant(tensor: EagerTensor): Value {
    const instruction = constantInstruction(tensor, this.label);
    this.instructions.push(instruction);
    return instruction.outputs[0];
  }

  control(bodies: Bodies, inputs: readonly Value[], types: readonly ValueType[]): readonly Value[] {
    const outputs = this.add('control', bodies, inputs, types);
    return outputs.map((output) => (output.size === 0 ? this.empty(output) : output));
  }

  primitive<Name extends PrimitiveName>(
    name: Name,
    inputs: readonly Value[],
    attrs: PrimitiveAttrs[Name],
  ): readonly Value[] {
    const types = primitiveTypes(name, inputs, attrs);
    const oversized = types.find((type) => byteLengthOf(type) > Number.MAX_SAFE_INTEGER);
    if (oversized !== undefined) {
      throw new TensorloomError('ResourceExhausted', `a tensor must fit in memory, got ${formatType(oversized)}.`);
    }
    if (types.length > 0 && types.every(({ shape }) => sizeOf(shape) === 0)) {
      return types.map((type) => this.empty(type));
    }
    if (name in this.fusible) return [this.fusible[name as keyof FusibleAttrs](inputs, attrs as never, types[0])];
    return this.kernel(name as KernelName, inputs, attrs, types);
  }

  private add<Op extends Opcode>(
    op: Op,
    attrs: InstructionAttrs[Op],
    inputs: readonly Value[],
    types: readonly ValueType[],
  ): readonly Value[] {
    const instruction = createInstruction(op, attrs, inputs, types, this.label);
    this.instructions.push(instruction);
    return instruction.outputs;
  }

  private empty({ dtype, shape }: ValueType): Value {
    return this.constant(constant([], { dtype, shape }) as EagerTensor);
  }

  private view(x: Value, layout: Layout): Value {
    return this.add('view', layout, [x], [{ dtype: x.dtype, shape: layout.shape }])[0];
  }

  private broadcast(x: Value, shape: Shape): Value {
    const dense = denseStrides(x.shape);
    const added = shape.length - x.shape.length;
    const strides = shape.map((_, axis) => (axis < added || x.shape[axis - added] === 1 ? 0 : dense[axis - added]));
    return this.view(x, { shape, strides, offset: 0 });
  }

  private cast(x: Value, dtype: PlainDType): Value {
    // No loop may be empty, though a kernel's operand may.
    if (x.size === 0) return this.empty({ dtype, shape: x.shape });
    return x.dtype === dtype ? x : this.add('apply', { fn: 'cast' }, [x], [{ dtype, shape: x.shape }])[0];
  }

  private widen(x: Value): Value {
    return isHalf(x.dtype) ? this.cast(x, 'float32') : x;
  }

  /** One instruction for each run of adjacent axes, innermost first. */
  private reduce(x: Value, combine: Reduction, axes: readonly number[], type: ValueType): Value {
    if (x.size === 0) {
      const identity = constant(identityOfReduction(combine, x.dtype), { dtype: x.dtype });
      return this.broadcast(this.constant(identity as EagerTensor), type.shape);
    }
    let value = this.widen(x);
    let extent = 1;
    let inner = 1;
    for (let axis = x.shape.length - 1; axis >= -1; axis--) {
      if (axis >= 0 && (axes.includes(axis) || x.shape[axis] === 1)) {
        extent *= x.shape[axis];
        continue;
      }
      const batches = value.size / (extent * inner);
      const isTiny = inner > 1 && extent <= MAX_UNROLLED_ROWS && extent * inner <= MAX_UNROLLED_BATCH;
      if (extent > 1 && isTiny && batches >= MIN_UNROLLED_BATCHES) {
        value = this.combineRows(value, combine, extent, inner);
      } else if (extent > 1) {
        const shape = [value.size / extent];
        [value] = this.add('reduce', { combine, extent, inner }, [value], [{ dtype: value.dtype, shape }]);
      }
      extent = 1;
      inner *= x.shape[axis] ?? 1;
    }
    return this.cast(this.view(value, denseLayout(type.shape)), type.dtype);
  }

  /** Reduces the middle axis of `[outer, extent, inner]` with one elementwise step for each row. */
  private combineRows(x: Value, combine: Reduction, extent: number, inner: number): Value {
    const shape = [x.size / extent / inner, inner];
    const rows = Array.from({ length: extent }, (_, row) =>
      this.view(x, { shape, strides: [extent * inner, 1], offset: row * inner }),
    );
    return rows.reduce(
      (total, row) => this.add('apply', { fn: COMBINERS[combine] }, [total, row], [{ dtype: x.dtype, shape }])[0],
    );
  }

  private kernel(name: KernelName, inputs: readonly Value[], attrs: unknown, types: ValueType[]): readonly Value[] {
    const operands = KERNEL_TRAITS[name].computes ? inputs.map((input) => this.widen(input)) : inputs;
    const outputs = this.add(name, attrs as never, operands, primitiveTypes(name, operands, attrs as never));
    return outputs.map((output, index) => this.cast(output, types[index].dtype));
  }
}

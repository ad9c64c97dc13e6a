import { TensorloomError } from '../errors.ts';
import { registerOp, type Op } from '../registry/op.ts';
import type { PlainDType } from '../tensor/dtype.ts';
import { sameShape, sizeOf, type Shape } from '../tensor/shape.ts';
import { formatType } from '../tensor/tensor.ts';
import type { KernelAttrs } from './kernel-attrs.ts';
import { KERNEL_RULES } from './kernel-rules.ts';
import { SCALAR_FUNCTIONS, type Reduction, type ScalarFunction, type ScalarSignature } from './scalar-functions.ts';
import { byteLengthOf, requires, type TypeRule, type ValueType } from './type-rule.ts';

/** The primitives that become part of a fused loop, or cost nothing at all. */
export interface FusibleAttrs {
  /** Operands have one shape. `dtype` is the result's, for a function that does not imply it. */
  apply: { readonly fn: ScalarFunction; readonly dtype?: PlainDType };
  /** `[0, 1, ..., size - 1]` */
  iota: { readonly dtype: 'int32' | 'int64'; readonly size: number };
  reshape: { readonly shape: Shape };
  /** The same bytes as another dtype and shape. */
  bitcast: { readonly dtype: PlainDType; readonly shape: Shape };
  broadcast: { readonly shape: Shape };
  transpose: { readonly permutation: readonly number[] };
  /** `shape` elements from `start`, `step` apart. A step may be negative. */
  slice: { readonly start: readonly number[]; readonly step: readonly number[]; readonly shape: Shape };
  /** `axes` are distinct and not negative. They are dropped from the result. */
  reduce: { readonly combine: Reduction; readonly axes: readonly number[] };
}

export type PrimitiveAttrs = FusibleAttrs & KernelAttrs;
export type PrimitiveName = keyof PrimitiveAttrs;

const FUSIBLE_RULES: { readonly [Name in keyof FusibleAttrs]: TypeRule<FusibleAttrs[Name]> } = {
  apply(inputs, { fn, dtype }) {
    const { arity, dtypes, result }: ScalarSignature = SCALAR_FUNCTIONS[fn];
    const last = inputs[inputs.length - 1];
    const matching = fn === 'select' ? inputs.slice(1) : inputs;
    requires(inputs.length === arity && inputs.every(({ shape }) => sameShape(shape, last.shape)));
    requires(dtypes.includes(last.dtype) && matching.every((each) => each.dtype === last.dtype));
    return [{ dtype: result?.(last.dtype) ?? (dtype as PlainDType), shape: last.shape }];
  },
  iota: (_, { dtype, size }) => [{ dtype, shape: [size] }],
  reshape([x], { shape }) {
    requires(sizeOf(shape) === sizeOf(x.shape));
    return [{ dtype: x.dtype, shape }];
  },
  bitcast([x], type) {
    requires(byteLengthOf(type) === byteLengthOf(x));
    return [type];
  },
  broadcast([x], { shape }) {
    const added = shape.length - x.shape.length;
    requires(added >= 0 && x.shape.every((dim, axis) => dim === 1 || dim === shape[axis + added]));
    return [{ dtype: x.dtype, shape }];
  },
  transpose([x], { permutation }) {
    requires(permutation.length === x.shape.length && x.shape.every((_, axis) => permutation.includes(axis)));
    return [{ dtype: x.dtype, shape: permutation.map((axis) => x.shape[axis]) }];
  },
  slice([x], { start, step, shape }) {
    const inside = (index: number, axis: number): boolean => index >= 0 && index < x.shape[axis];
    const fits = (dim: number, axis: number): boolean =>
      dim === 0 || (inside(start[axis], axis) && inside(start[axis] + (dim - 1) * step[axis], axis));
    requires(shape.length === x.shape.length && shape.every(fits));
    return [{ dtype: x.dtype, shape }];
  },
  reduce([x], { axes }) {
    const shape = x.shape.filter((_, axis) => !axes.includes(axis));
    requires(shape.length + axes.length === x.shape.length);
    return [{ dtype: x.dtype, shape }];
  },
};

const RULES: { readonly [Name in PrimitiveName]: TypeRule<PrimitiveAttrs[Name]> } = {
  ...FUSIBLE_RULES,
  ...KERNEL_RULES,
};

/** The result types of a primitive. Ops have checked their arguments already, so a failure here is a bug of ours. */
export function primitiveTypes<Name extends PrimitiveName>(
  name: Name,
  inputs: readonly ValueType[],
  attrs: PrimitiveAttrs[Name],
): ValueType[] {
  try {
    const types = RULES[name](inputs, attrs);
    requires(types.every(({ shape }) => shape.every((dim) => Number.isInteger(dim) && dim >= 0)));
    return types;
  } catch (cause) {
    const call = `(${inputs.map(formatType).join(', ')}) with ${JSON.stringify(attrs)}`;
    throw new TensorloomError('Internal', `the primitive '${name}' cannot take ${call}.`, { cause });
  }
}

function registerPrimitive(name: PrimitiveName): Op {
  return registerOp({
    name: `_${name}`,
    stateful: false,
    primitive: name,
    infer: (inputs, attrs) => primitiveTypes(name, inputs as readonly ValueType[], attrs as never),
  });
}

/** Primitives take concrete shapes, so only expansions use them, and no traced graph holds one. */
export const PRIMITIVES = Object.fromEntries(
  (Object.keys(RULES) as PrimitiveName[]).map((name) => [name, registerPrimitive(name)]),
) as Readonly<Record<PrimitiveName, Op>>;

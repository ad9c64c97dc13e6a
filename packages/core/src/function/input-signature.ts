import { invalidArgument } from '../errors.ts';
import { Graph } from '../graph/graph.ts';
import { toTensor, type TensorLike } from '../tensor/constant.ts';
import { isDType, type DType } from '../tensor/dtype.ts';
import { describeValue } from '../tensor/elements.ts';
import { UNKNOWN_DIM, checkShape, compatibleShapes, type PartialShape } from '../tensor/shape.ts';
import { isRecord } from '../tensor/structure.ts';
import { formatType, type Tensor, type TensorType } from '../tensor/tensor.ts';

/** The tensors that an argument may be: -1 stands for any extent, and a null shape for any rank. */
export interface TensorSpec {
  readonly dtype: DType;
  readonly shape: PartialShape;
}

/** Specs, nested as the arguments are. */
export type SpecStructure = TensorSpec | readonly SpecStructure[] | { readonly [key: string]: SpecStructure };

function isSpec(spec: SpecStructure): spec is TensorSpec {
  return isRecord(spec) && typeof spec.dtype === 'string';
}

/** Tensors with no values that fit `spec`, for tracing. */
export function standInsFor(spec: SpecStructure): unknown {
  if (isSpec(spec)) return new Graph().addPlaceholder(spec);
  if (Array.isArray(spec)) return spec.map(standInsFor);
  return isRecord(spec)
    ? Object.fromEntries(Object.entries(spec).map(([key, item]) => [key, standInsFor(item as SpecStructure)]))
    : spec;
}

/** Makes `value` a structure of tensors that fit `spec`, and tells `onTensor` of each. `path` names it in errors. */
export function conform(
  spec: SpecStructure,
  value: unknown,
  path: string,
  onTensor: (tensor: Tensor, type: TensorType) => void,
): unknown {
  if (isSpec(spec)) {
    if (!isDType(spec.dtype))
      throw invalidArgument(`the spec of ${path} must name a dtype, got '${String(spec.dtype)}'.`);
    if (spec.shape !== null) checkShape(spec.shape, UNKNOWN_DIM);
    const tensor = toTensor(value as TensorLike, spec.dtype);
    if (tensor.dtype !== spec.dtype || !compatibleShapes(spec.shape, tensor.staticShape)) {
      throw invalidArgument(
        `${path} must be ${formatType(spec)} as inputSignature says, got ${formatType(tensor.type)}.`,
      );
    }
    onTensor(tensor, spec);
    return tensor;
  }
  if (Array.isArray(spec)) {
    if (!Array.isArray(value) || value.length !== spec.length) {
      const got = Array.isArray(value) ? `${value.length}` : describeValue(value);
      throw invalidArgument(`${path} must have ${spec.length} items as inputSignature says, got ${got}.`);
    }
    return spec.map((item: SpecStructure, index) => conform(item, value[index], `${path}[${index}]`, onTensor));
  }
  if (!isRecord(spec))
    throw invalidArgument(`the spec of ${path} must be { dtype, shape }, got ${describeValue(spec)}.`);
  const keys = Object.keys(spec).sort();
  if (!isRecord(value) || Object.keys(value).sort().join() !== keys.join()) {
    const got = isRecord(value) ? `{${Object.keys(value).join(', ')}}` : describeValue(value);
    throw invalidArgument(`${path} must have the keys {${keys.join(', ')}} as inputSignature says, got ${got}.`);
  }
  const specs = spec as Record<string, SpecStructure>;
  return Object.fromEntries(keys.map((key) => [key, conform(specs[key], value[key], `${path}.${key}`, onTensor)]));
}

// Declares elementwise ops and their public functions.
import {
  SCALAR_FUNCTIONS,
  Tensor,
  broadcastShapes,
  defineOp,
  execute,
  input,
  isHalf,
  mergeShapes,
  type DType,
  type InputDef,
  type OpFunction,
  type PlainDType,
  type ScalarFunction,
  type ScalarSignature,
  type TensorLike,
} from '@tensorloom/core';
import { apply, cast } from './primitives.ts';

export type ElementwiseOp<Name extends string> = OpFunction<
  Record<Name, InputDef<false>>,
  Record<never, never>,
  ['output']
>;

export interface ElementwiseDeclaration<Name extends string> {
  /** The inputs, which all have one of `dtypes`, and the same one. */
  readonly inputs: readonly Name[];
  readonly dtypes: readonly DType[];
  /** The result's dtype, if it is not that of the inputs. */
  readonly result?: (dtype: PlainDType) => DType;
  /** The inputs must have one shape, and are not broadcast. */
  readonly sameShape?: boolean;
  readonly scalar?: ScalarFunction;
  expand(...inputs: Tensor[]): Tensor;
}

/** TensorFlow names the output of an elementwise op after its first input. A FunctionDef refers to it by that name. */
function outputName([first, ...others]: readonly string[]): string {
  if (first === 'features') return 'activations';
  if (first === 'gradients') return 'backprops';
  if (['input', 'x1', 'alpha'].includes(first)) return 'output';
  return others.length === 0 ? 'y' : 'z';
}

export function defineElementwise<const Name extends string>(
  name: string,
  { inputs: names, dtypes, result, sameShape, scalar, expand }: ElementwiseDeclaration<Name>,
): ElementwiseOp<Name> {
  const inOrder = (args: unknown): Tensor[] => names.map((each) => (args as Record<Name, Tensor>)[each]);
  const inputs = Object.fromEntries(
    names.map((each) => [each, input.tensor(dtypes.length === 1 ? dtypes[0] : 'T', dtypes)]),
  );
  return defineOp(name, {
    inputs: inputs as Record<Name, InputDef<false>>,
    outputs: [outputName(names)] as ['output'],
    scalar,
    infer(args) {
      const tensors = inOrder(args);
      const shapes = tensors.map(({ staticShape }) => staticShape);
      const shape = shapes.reduce((all, each) => (sameShape ? mergeShapes(all, each) : broadcastShapes(all, each)));
      return { dtype: result?.(tensors[0].dtype as PlainDType) ?? tensors[0].dtype, shape };
    },
    expand: (args) => expand(...inOrder(args)),
  });
}

/** An op that is one of the backend's scalar functions, on all the dtypes which that takes unless told otherwise. */
export function defineScalarOp<const Name extends string>(
  name: string,
  fn: ScalarFunction,
  inputs: readonly Name[],
  dtypes: readonly DType[] = SCALAR_FUNCTIONS[fn].dtypes,
): ElementwiseOp<Name> {
  const { result }: ScalarSignature = SCALAR_FUNCTIONS[fn];
  return defineElementwise(name, { inputs, dtypes, result, scalar: fn, expand: (...tensors) => apply(fn, ...tensors) });
}

/** Computes in float32 where the dtype is a half type, so that the result is rounded once however it is fused. */
export function inFullPrecision(inputs: readonly Tensor[], compute: (...inputs: Tensor[]) => Tensor): Tensor {
  const { dtype } = inputs[0];
  return isHalf(dtype) ? cast(compute(...inputs.map((each) => cast(each, 'float32'))), dtype) : compute(...inputs);
}

export function unaryFunction<Name extends string>(fn: ElementwiseOp<Name>): (x: TensorLike) => Tensor {
  const [[name]] = fn.op.signature.inputs;
  return (x) => (x instanceof Tensor ? execute(fn.op, [x])[0] : fn({ [name]: x } as never));
}

export function binaryFunction<Name extends string>(fn: ElementwiseOp<Name>): (x: TensorLike, y: TensorLike) => Tensor {
  const [[first], [second]] = fn.op.signature.inputs;
  return (x, y) =>
    x instanceof Tensor && y instanceof Tensor ? execute(fn.op, [x, y])[0] : fn({ [first]: x, [second]: y } as never);
}

// Convolutions and pools that TensorFlow's CPU kernels refuse, in forms that they take.
import { allAxes, isFullyKnown, type DeclaredOp, type Shape, type Tensor } from '@tensorloom/core';
import { concat, gather, rawOps, split } from '@tensorloom/ops';
import { unimplemented } from '../failures.ts';
import type { Rule } from './adjoint.ts';

interface Args {
  readonly [name: string]: unknown;
  readonly data_format?: string;
  readonly dilations?: readonly number[];
  readonly input?: Tensor;
  readonly input_sizes?: Tensor;
  readonly filter?: Tensor;
  readonly filter_sizes?: Tensor;
  readonly out_backprop?: Tensor;
}

type Call = (args: Args) => Tensor[];
type Rewrite = (call: Call, args: Args) => Tensor[] | undefined;

const IMAGES = ['input', 'value', 'x', 'out_backprop', 'y_backprop', 'orig_input', 'orig_output', 'grad'];
const PER_AXIS = ['input_sizes', 'orig_input_shape', 'ksize', 'strides', 'dilations'];

const channelsLast: Rewrite = (call, args) => {
  const format = args.data_format ?? '';
  if (!format.startsWith('NC')) return undefined;
  const axes = allAxes(format.length);
  const order = [0, ...axes.slice(2), 1];
  const reorder = (name: string, value: unknown): unknown => {
    if (IMAGES.includes(name)) return rawOps.Transpose({ x: value as Tensor, perm: order });
    if (name === 'explicit_paddings') return order.flatMap((axis) => (value as number[]).slice(2 * axis, 2 * axis + 2));
    if (!PER_AXIS.includes(name)) return value;
    return Array.isArray(value) ? order.map((axis) => value[axis]) : gather(value as Tensor, order);
  };
  const moved = Object.fromEntries(Object.entries(args).map(([name, value]) => [name, reorder(name, value)]));
  const [image, ...others] = call({ ...moved, data_format: `N${format.slice(2)}C` });
  return [rawOps.Transpose({ x: image, perm: axes.map((axis) => order.indexOf(axis)) }), ...others];
};

function filterShape({ filter, filter_sizes }: Args): Shape | undefined {
  const shape = filter?.staticShape ?? filter_sizes?.knownValues()?.map((dim) => dim ?? -1) ?? null;
  return isFullyKnown(shape) ? (shape as Shape) : undefined;
}

/** Spreads the filter out among zeros. */
const undilated: Rewrite = (call, args) => {
  const { dilations = [], filter } = args;
  if (dilations.every((rate) => rate === 1)) return undefined;
  const dims = filterShape(args);
  if (dims === undefined) throw unimplemented("it needs a dilated filter's shape to be static.");
  const strides = [...dilations.slice(1, -1), 1, 1];
  const shape = dims.map((dim, axis) => (dim - 1) * strides[axis] + 1);
  const taps = { begin: dims.map(() => 0), end: shape, strides };
  const plain = { ...args, dilations: dilations.map(() => 1) };
  if (filter !== undefined) return call({ ...plain, filter: rawOps.StridedSliceGrad({ ...taps, shape, dy: filter }) });
  const [spread] = call({ ...plain, filter_sizes: shape as never });
  return [rawOps.StridedSlice({ ...taps, input: spread })];
};

/** A gradient for each group of channels. */
const ungrouped: Rewrite = (call, args) => {
  const { input, input_sizes, filter, out_backprop } = args;
  const dims = filterShape(args);
  const channels = input?.staticShape?.at(-1) ?? input_sizes?.knownValues()?.at(-1) ?? -1;
  const groups = dims === undefined ? 1 : channels / (dims.at(-2) as number);
  if (dims === undefined || !(groups > 1)) return undefined;
  const parts = (tensor: Tensor | undefined): Tensor[] => split(tensor as Tensor, groups, { axis: -1 });
  const narrowed = (sizes: Tensor): Tensor => sizes.floordiv(dims.map(() => 1).with(-1, groups));
  const [gradients, operands] = [parts(out_backprop), parts(filter ?? input)];
  const callFor = (gradient: Tensor, group: number): Tensor[] =>
    filter === undefined
      ? call({
          ...args,
          out_backprop: gradient,
          input: operands[group],
          filter_sizes: narrowed(args.filter_sizes as Tensor),
        })
      : call({
          ...args,
          out_backprop: gradient,
          filter: operands[group],
          input_sizes: narrowed(input_sizes as Tensor),
        });
  return [concat(gradients.flatMap(callFor), -1)];
};

const equalStrides: Rewrite = (_, { strides }) => {
  const [, down, across] = strides as number[];
  if (down === across) return undefined;
  throw unimplemented(`it needs equal strides, not ${down} and ${across}.`);
};

/** A filter has one layout, whatever that of the images. */
const channelsLastToFilter: Rewrite = (call, args) => {
  let filter: Tensor[] | undefined;
  channelsLast((moved) => (filter = call(moved)), args);
  return filter;
};

/** The first rewrite that applies calls the op again, and so meets the others. */
function rulesFor(names: readonly (keyof typeof rawOps)[], ...rewrites: Rewrite[]): [string, Rule][] {
  return names.map((name) => {
    const op = rawOps[name] as unknown as { (args: Args): Tensor | Tensor[]; op: DeclaredOp };
    const rule: Rule = (inputs, attrs) => {
      const args = op.op.signature.name(inputs, attrs);
      return rewrites.reduce<Tensor[] | undefined>(
        (outputs, rewrite) => outputs ?? rewrite((given) => [op(given)].flat(), args),
        undefined,
      );
    };
    return [name, rule];
  });
}

export const WINDOW_RULES: readonly [string, Rule][] = [
  ...rulesFor(['MaxPool', 'MaxPoolV2', 'MaxPool3D', 'MaxPoolGrad', 'MaxPoolGradV2', 'MaxPool3DGrad'], channelsLast),
  ...rulesFor(['AvgPool', 'AvgPool3D', 'AvgPoolGrad', 'AvgPool3DGrad', 'Conv2D', 'FusedBatchNormGradV3'], channelsLast),
  ...rulesFor(['Conv3D'], channelsLast, undilated),
  ...rulesFor(['Conv2DBackpropInput', 'Conv3DBackpropInputV2'], channelsLast, undilated, ungrouped),
  ...rulesFor(['Conv2DBackpropFilter', 'Conv3DBackpropFilterV2'], channelsLastToFilter, undilated, ungrouped),
  ...rulesFor(['DepthwiseConv2dNative', 'DepthwiseConv2dNativeBackpropInput'], channelsLast, undilated, equalStrides),
  ...rulesFor(['DepthwiseConv2dNativeBackpropFilter'], channelsLastToFilter, undilated, equalStrides),
];

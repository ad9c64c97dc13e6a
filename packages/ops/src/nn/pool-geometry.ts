import {
  UNKNOWN_DIM,
  bytesPerElement,
  compatibleShapes,
  formatShape,
  invalidArgument,
  isInteger,
  sizeOf,
  type PoolAttrs,
  type Shape,
  type Tensor,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';
import {
  channelsLastOrder,
  formatOrder,
  fromChannelsLast,
  placeWindow,
  spatialEntries,
  toChannelsLast,
  type WindowAttrs,
} from '../base/windows.ts';

export type PoolingAttrs = WindowAttrs & { readonly ksize: readonly number[] };

/** One pooling of one shape of input, and the kernels that go with it. All shapes are in the op's format. */
export class Pooling {
  readonly output: Shape;
  private readonly kernel: PoolAttrs;
  private readonly format: string | undefined;
  /** The window goes across channels, so the kernels see each pixel as a sequence. */
  private readonly acrossChannels: boolean;

  constructor(
    private readonly image: Shape,
    attrs: PoolingAttrs,
  ) {
    this.format = attrs.data_format;
    const [dims, ksize, steps] = [image, attrs.ksize, attrs.strides].map((list) =>
      channelsLastOrder(list, this.format),
    );
    const [channels, depth] = [dims[dims.length - 1], ksize[dims.length - 1]];
    this.acrossChannels = ksize.length === dims.length && depth > 1;
    if (this.acrossChannels) {
      if (
        sizeOf(ksize) !== depth ||
        steps.join() !== ksize.join() ||
        (channels !== UNKNOWN_DIM && channels % depth !== 0)
      ) {
        const got = `ksize [${attrs.ksize.join()}] and strides [${attrs.strides.join()}] for ${formatShape(image)}`;
        throw invalidArgument(`a window across channels must tile them and be 1 elsewhere, got ${got}.`);
      }
      this.kernel = { window: [depth], strides: [depth], padBefore: [0], padAfter: [0] };
      this.output = formatOrder(dims.with(-1, channels === UNKNOWN_DIM ? channels : channels / depth), this.format);
      return;
    }
    const window = spatialEntries(attrs.ksize, dims.length, this.format, 'ksize');
    const { counts, strides, padBefore, padAfter } = placeWindow(dims, window, attrs);
    if (window.some((size, axis) => Math.max(padBefore[axis], padAfter[axis]) >= size)) {
      throw invalidArgument(
        `padding must be less than the window [${window.join()}], got [${attrs.explicit_paddings?.join()}].`,
      );
    }
    this.kernel = { window, strides, padBefore, padAfter };
    this.output = formatOrder([dims[0], ...counts, channels], this.format);
  }

  checkOutput(tensor: Tensor, name: string): void {
    if (compatibleShapes(tensor.staticShape, this.output)) return;
    throw invalidArgument(
      `'${name}' must be ${formatShape(this.output)} like the pooled input, got ${formatShape(tensor.staticShape)}.`,
    );
  }

  max(x: Tensor): Tensor {
    return prim.cast(this.leave(prim.call('maxPool', [this.enterOrdered(x)], this.kernel), this.output), x.dtype);
  }

  /** What `values`, which is shaped like `x`, holds at the maximum of each window of `x`. */
  atMax(x: Tensor, values: Tensor): Tensor {
    return this.leave(prim.call('maxPoolSelect', [this.enterOrdered(x), this.enter(values)], this.kernel), this.output);
  }

  maxGradient(x: Tensor, gradient: Tensor): Tensor {
    return this.leave(prim.call('maxPoolGradient', [this.enter(x), this.enter(gradient)], this.kernel), this.image);
  }

  average(x: Tensor): Tensor {
    return this.leave(prim.call('averagePool', [this.enter(x)], this.kernel), this.output);
  }

  averageGradient(gradient: Tensor): Tensor {
    const attrs = { ...this.kernel, inputShape: this.kernelShape(this.image) };
    return this.leave(prim.call('averagePoolGradient', [this.enter(gradient)], attrs), this.image);
  }

  private kernelShape(shape: Shape): Shape {
    const dims = channelsLastOrder(shape, this.format);
    return this.acrossChannels ? [sizeOf(dims.slice(0, -1)), dims[dims.length - 1], 1] : dims;
  }

  private enter(x: Tensor): Tensor {
    return prim.reshape(toChannelsLast(x, this.format), this.kernelShape(x.shape));
  }

  private enterOrdered(x: Tensor): Tensor {
    const narrow = isInteger(x.dtype) && bytesPerElement(x.dtype) < 4;
    return this.enter(narrow ? prim.cast(x, 'int32') : x);
  }

  private leave(y: Tensor, shape: Shape): Tensor {
    return fromChannelsLast(prim.reshape(y, channelsLastOrder(shape, this.format)), this.format);
  }
}

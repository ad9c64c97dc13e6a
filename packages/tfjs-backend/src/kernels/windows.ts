// TensorFlow.js's padding may be a number with a rounding mode, which no op of TensorFlow's has. So its own helpers
// place each window, and the kernels here go straight to the primitives.
import type { backend_util } from '@tensorflow/tfjs-core';
import { sameShape, type PoolAttrs, type Tensor } from '@tensorloom/core';
import { primitives } from '@tensorloom/ops/internal';

type Info = backend_util.Conv2DInfo | backend_util.Conv3DInfo;

export type Shape4 = [number, number, number, number];
export type Shape5 = [number, number, number, number, number];

export const shape4 = ({ shape }: Tensor): Shape4 => [...shape] as Shape4;
export const shape5 = ({ shape }: Tensor): Shape5 => [...shape] as Shape5;

const AXES = [
  ['Depth', 'front'],
  ['Height', 'top'],
  ['Width', 'left'],
] as const;

/** Where a window goes, and the way between a kernel's format and channels last. */
export class Placement {
  readonly pool: PoolAttrs;
  readonly dilations: readonly number[];
  /** With channels last. */
  readonly inputShape: readonly number[];
  readonly outputShape: readonly number[];
  private readonly isChannelsFirst: boolean;

  constructor(given: Info) {
    const info = given as backend_util.Conv3DInfo;
    const axes = 'inDepth' in given ? AXES : AXES.slice(1);
    const along = (figure: 'in' | 'out' | 'filter' | 'effectiveFilter' | 'stride' | 'dilation'): number[] =>
      axes.map(([axis]) => info[`${figure}${axis}`]);
    const [extents, counts, spans, strides] = [along('in'), along('out'), along('effectiveFilter'), along('stride')];
    const padBefore = axes.map(([, side]) => info.padInfo[side]);
    const padAfter = counts.map((count, axis) =>
      Math.max((count - 1) * strides[axis] + spans[axis] - extents[axis] - padBefore[axis], 0),
    );
    this.pool = { window: along('filter'), strides, padBefore, padAfter };
    this.dilations = along('dilation');
    this.inputShape = [info.batchSize, ...extents, info.inChannels];
    this.outputShape = [info.batchSize, ...counts, info.outChannels];
    this.isChannelsFirst = info.dataFormat === 'channelsFirst';
  }

  enter(image: Tensor): Tensor {
    return this.isChannelsFirst ? primitives.moveAxis(image, 1, image.rank - 1) : image;
  }

  leave(image: Tensor): Tensor {
    return this.isChannelsFirst ? primitives.moveAxis(image, image.rank - 1, 1) : image;
  }

  /** Leaves out the windows that fit, but that TensorFlow.js does not count. */
  trim(result: Tensor): Tensor {
    const origin = this.outputShape.map(() => 0);
    return sameShape(result.shape, this.outputShape) ? result : primitives.slice(result, origin, this.outputShape);
  }
}

import { CustomDeviceTensor, TensorloomError, UNKNOWN_DIM } from '@tensorloom/core';
import type { CustomDevice, PartialShape, Shape, Tensor, TensorType } from '@tensorloom/core';

function commonShape([first, ...others]: readonly Tensor[]): PartialShape {
  if (others.some(({ rank }) => rank !== first.rank)) return null;
  return first.shape.map((dim, axis) => (others.every(({ shape }) => shape[axis] === dim) ? dim : UNKNOWN_DIM));
}

/** A tensor with a component on each device of a parallel device. Where their dimensions differ, its own are -1. */
export class ParallelTensor extends CustomDeviceTensor<readonly Tensor[]> {
  /** Takes over the components, which have one dtype. */
  constructor(owner: CustomDevice<readonly Tensor[]>, components: readonly Tensor[], id?: number) {
    super(owner, { dtype: components[0].dtype, shape: commonShape(components) }, components, id);
  }

  override get shape(): Shape {
    if (this.staticShape !== null) return super.shape;
    const got = this.payload.map(({ rank }) => rank).join(', ');
    const reason = `the components must have one rank to have a shape, got ${got}. Unpack it first.`;
    throw new TensorloomError('Unimplemented', reason, { op: 'shape' });
  }

  override get type(): TensorType {
    return { ...this.payload[0].type, shape: this.staticShape };
  }

  override retain(): ParallelTensor {
    const components = this.payload.map((component) => component.retain());
    return new ParallelTensor(this.owner, components, this.id);
  }

  override dispose(): void {
    for (const component of this.payload) component.dispose();
  }

  override toString(): string {
    const { devices } = this.owner as Partial<{ devices: readonly string[] }>;
    const lines = this.payload.map((component, index) => `${devices?.[index]}: ${component.toString()}`);
    return [super.toString(), ...lines].join('\n');
  }
}

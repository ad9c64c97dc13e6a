import { Tensor, bytesPerElement, formatType, type DType, type PlainDType, type TensorType } from '@tensorloom/core';
import { sizeOf, type Shape } from '@tensorloom/core';
import type { Combine, Group } from '../collectives.ts';
import type { World } from './world.ts';

const TYPES: Partial<Record<DType, string>> = {
  float32: 'MPI_FLOAT',
  float64: 'MPI_DOUBLE',
  int32: 'MPI_INT32_T',
  int64: 'MPI_INT64_T',
};

const describe = (tensors: readonly Tensor[]): string => tensors.map(({ type }) => formatType(type)).join(' ');

function split(bytes: Uint8Array, types: readonly TensorType[]): Tensor[] {
  let end = 0;
  return types.map(({ dtype, shape }) => {
    const length = sizeOf(shape) * bytesPerElement(dtype as PlainDType);
    return Tensor.fromBytes(bytes.subarray(end, (end += length)), { dtype, shape: shape as Shape });
  });
}

/** Collectives between the ranks of an MPI job, through host memory. */
export class MpiGroup implements Group {
  readonly size: number;

  constructor(
    private readonly world: World,
    private readonly timeout: number,
  ) {
    this.size = world.size;
  }

  start(tensors: readonly Tensor[], combine: Combine): number {
    const parts = tensors.map((tensor) => tensor.bytes());
    const [type, op] = [TYPES[tensors[0].dtype] as string, `MPI_${combine.toUpperCase()}`];
    return this.world.addon.allReduce(`the ${combine} of ${describe(tensors)}`, parts, type, op);
  }

  finish(ticket: number, tensors: readonly Tensor[]): Tensor[] {
    const types = tensors.map(({ type }) => type);
    return split(this.world.finish(ticket, this.timeout), types);
  }

  /** The first rank's bytes. */
  broadcast(what: string, parts: () => readonly Uint8Array[]): Uint8Array {
    const { world } = this;
    const ticket = world.addon.broadcast(`the broadcast of ${what}`, world.rank === 0 ? parts() : []);
    return world.finish(ticket, this.timeout);
  }

  broadcastTensor(tensor: Tensor): Tensor {
    return split(
      this.broadcast(describe([tensor]), () => [tensor.bytes()]),
      [tensor.type],
    )[0];
  }
}

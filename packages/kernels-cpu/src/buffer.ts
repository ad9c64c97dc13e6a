import { invalidArgument, type DeviceBuffer, type DeviceMemory } from '@tensorloom/core';

export const NO_HANDLE = -1;

/** The owner of a native buffer. The addon holds it weakly, and frees the buffer once it is collected. */
export class CpuBuffer implements DeviceBuffer {
  handle = NO_HANDLE;

  constructor(
    readonly memory: DeviceMemory,
    readonly byteLength: number,
  ) {}
}

export function handleOf(buffer: DeviceBuffer, memory: DeviceMemory): number {
  if (buffer.memory !== memory) {
    throw invalidArgument(`a buffer must be on ${memory.device}, got one on ${buffer.memory.device}. Copy it first.`);
  }
  return (buffer as CpuBuffer).handle;
}

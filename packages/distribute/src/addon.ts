import { loadNativeAddon } from '@tensorloom/core';

/** Each call but `finish` queues a job, and gives its ticket. */
export interface MpiAddon {
  /** The job's bytes are the rank and the size, as two int32. It throws at once if the library cannot be used. */
  open(library: string): number;
  close(): number;
  allReduce(purpose: string, parts: readonly Uint8Array[], type: string, op: string): number;
  broadcast(purpose: string, parts: readonly Uint8Array[]): number;
  /** The job's bytes, or each rank's purpose if they differ, or null after `seconds`. With 0, there is no limit. */
  finish(ticket: number, seconds: number): Uint8Array | string[] | null;
}

export function loadMpiAddon(): MpiAddon {
  return loadNativeAddon({ package: '@tensorloom/distribute', file: 'tensorloom-mpi.node', origin: import.meta.url });
}

// Calls a routine of cuSOLVER on each matrix of a batch.
import { bytesPerElement, type PlainDType } from '@tensorloom/core';
import type { Gpu } from '../runtime/gpu.ts';
import type { LibraryCall, Operand } from '../program/program.ts';
import { bytesIn } from '../program/step-writer.ts';
import { CUSOLVER } from './declarations.ts';

/** An operand stands for the address of each of its batch's entries in turn. */
export type SolverArgument = number | Operand;

function resolve(args: readonly SolverArgument[], slots: readonly number[], entry: number): number[] {
  return args.map((arg) =>
    typeof arg === 'number' ? arg : arg.at.addressIn(slots) + (entry * bytesIn(arg)) / arg.shape[0],
  );
}

function handleOf(gpu: Gpu): number {
  return gpu.handle(CUSOLVER, () => {
    const handle = gpu.library(CUSOLVER).get('cusolverDnCreate');
    gpu.library(CUSOLVER).call('cusolverDnSetStream', handle, gpu.stream);
    return handle;
  });
}

/** A routine of the 64-bit interface. `sizing` are the arguments of its `_bufferSize`, if they differ. */
export function solverCall(
  routine: 'potrf' | 'getrf' | 'geqrf' | 'syevd' | 'gesvd',
  statuses: Operand,
  args: readonly SolverArgument[],
  sizing = args,
): LibraryCall {
  return {
    kind: 'library',
    capturable: false,
    fallback: [],
    prepare({ gpu, defer }) {
      const solver = gpu.library(CUSOLVER);
      const context = [handleOf(gpu), solver.get('cusolverDnCreateParams')];
      defer(() => solver.call('cusolverDnDestroyParams', context[1]));
      let onHost: Uint8Array | undefined;
      return (slots) => {
        const sizes = [new BigUint64Array(1), new BigUint64Array(1)];
        solver.call(`cusolverDnX${routine}_bufferSize`, ...context, ...resolve(sizing, slots, 0), ...sizes);
        const [deviceBytes, hostBytes] = sizes.map(([size]) => Number(size));
        if (onHost === undefined || onHost.length < hostBytes) onHost = new Uint8Array(hostBytes);
        const workspaces = [gpu.libraryWorkspace.reserve(deviceBytes), deviceBytes, onHost, hostBytes];
        for (let entry = 0; entry < statuses.shape[0]; entry++) {
          const [status, ...given] = resolve([statuses, ...args], slots, entry);
          solver.call(`cusolverDnX${routine}`, ...context, ...given, ...workspaces, status);
          // The next call uses the same memory on the host.
          if (hostBytes > 0) gpu.synchronize();
        }
      };
    },
  };
}

const BASIS_ROUTINES = { float32: 'Sorgqr', float64: 'Dorgqr', complex64: 'Cungqr', complex128: 'Zungqr' } as const;

/** Multiplies out the reflections that `geqrf` leaves. */
export function basisCall(dtype: PlainDType, statuses: Operand, args: readonly SolverArgument[]): LibraryCall {
  const routine = BASIS_ROUTINES[dtype as keyof typeof BASIS_ROUTINES];
  return {
    kind: 'library',
    capturable: false,
    fallback: [],
    prepare({ gpu }) {
      const [solver, handle] = [gpu.library(CUSOLVER), handleOf(gpu)];
      return (slots) => {
        const elements = solver.getLast(`cusolverDn${routine}_bufferSize`, handle, ...resolve(args, slots, 0));
        const workspace = gpu.libraryWorkspace.reserve(elements * bytesPerElement(dtype));
        for (let entry = 0; entry < statuses.shape[0]; entry++) {
          const [status, ...given] = resolve([statuses, ...args], slots, entry);
          solver.call(`cusolverDn${routine}`, handle, ...given, workspace, elements, status);
        }
      };
    },
  };
}

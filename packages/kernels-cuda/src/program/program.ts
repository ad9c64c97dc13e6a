// What a plan becomes for a GPU. Making one needs no GPU.
import type { Access, PlainDType, Shape } from '@tensorloom/core';
import type { Gpu } from '../runtime/gpu.ts';

/** A run gives each slot an address. The plan's inputs, and then its outputs, follow these. */
export const SLOTS = { null: 0, failure: 1, workspace: 2, firstBuffer: 3 } as const;

/** The address of every slot is a multiple of this. */
export const ALIGNMENT = 256;

export const alignUp = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

export class Location {
  constructor(
    readonly slot: number,
    readonly offset = 0,
  ) {}

  plus(bytes: number): Location {
    return new Location(this.slot, this.offset + bytes);
  }

  equals(other: Location): boolean {
    return this.slot === other.slot && this.offset === other.offset;
  }

  addressIn(slots: readonly number[]): number {
    return slots[this.slot] + this.offset;
  }
}

export const NULL = new Location(SLOTS.null);
export const FAILURE = new Location(SLOTS.failure);

export interface Operand extends Access {
  readonly at: Location;
  readonly dtype: PlainDType;
  readonly shape: Shape;
}

export interface KernelCode {
  /** A digest of the rest. */
  readonly name: string;
  /** The file of `device/` that it includes. */
  readonly header: string;
  readonly definition: string;
}

export interface Launch {
  readonly kind: 'launch';
  readonly code: KernelCode;
  readonly blocks: number;
  readonly threads: number;
  readonly words: readonly (number | bigint | Location)[];
}

export interface Preparation {
  readonly gpu: Gpu;
  /** Registers what frees a descriptor when the plan goes. */
  defer(release: () => void): void;
}

/** Queues work on the GPU's stream. */
export type Issue = (slots: readonly number[]) => void;

export interface LibraryCall {
  readonly kind: 'library';
  /** False if the library may wait for the stream, which a CUDA graph cannot hold. */
  readonly capturable: boolean;
  /** Gives nothing if the library has no algorithm for this case. */
  prepare(preparation: Preparation): Issue | undefined;
  /** What runs in that event. */
  readonly fallback: readonly Launch[];
}

export type Action = (Launch | LibraryCall) & { readonly label: string };

export type Part =
  | Action
  | { readonly kind: 'branch'; readonly selector: Location; readonly bodies: readonly (readonly Part[])[] }
  | { readonly kind: 'while'; readonly condition: Location; readonly body: readonly Part[] };

/** Somewhere that a run can fail. The device reports its number, counted from 1, and two details. */
export interface Site {
  readonly label: string;
  describe(first: bigint, second: bigint): string;
}

export interface Program {
  /** The parts of each of the plan's steps. */
  readonly steps: readonly (readonly Part[])[];
  readonly workspaceBytes: number;
  readonly sites: readonly Site[];
}

export function actionsOf(parts: readonly Part[]): Action[] {
  return parts.flatMap((part) => {
    if (part.kind === 'branch') return part.bodies.flatMap(actionsOf);
    return part.kind === 'while' ? actionsOf(part.body) : [part];
  });
}

/** One translation unit that defines the kernels. */
export function sourceOf(kernels: readonly KernelCode[]): string {
  const includes = new Set(kernels.map(({ header }) => `#include "${header}"`));
  return [...includes, ...kernels.map(({ definition }) => definition), ''].join('\n');
}

import { loadNativeAddon } from '@tensorloom/core';

/** An integer or an address. A string passes its text, and an array its memory, for the length of the call. */
export type Argument = number | string | NodeJS.TypedArray;

export interface Addon {
  /** Throws the loader's reason if the library cannot be opened. */
  open(path: string): number;
  /** The address of a function, or 0. */
  find(library: number, name: string): number;
  call(address: number, ...args: Argument[]): number;
  /** Makes each call, an address and then its arguments, on up to `threads` threads, and waits for all. */
  callTogether(calls: Argument[][], threads: number): Int32Array;
  /** An array's memory stays at this address for as long as the array lives. */
  addressOf(array: NodeJS.TypedArray): number;
  textAt(address: number): string;
  read(address: number, target: Uint8Array): void;
  write(address: number, source: Uint8Array): void;
  /** Holds `owner` weakly. Unlike a `WeakRef`, this does not keep it alive until the next turn of the event loop. */
  watch(key: number, owner: object): void;
  forget(key: number): void;
  /** The keys of the owners that have been collected, which it then forgets. */
  sweep(): number[];
}

let loaded: Addon | undefined;

export function addon(): Addon {
  return (loaded ??= loadNativeAddon<Addon>({
    package: '@tensorloom/kernels-cuda',
    file: 'tensorloom-cuda.node',
    origin: import.meta.url,
  }));
}

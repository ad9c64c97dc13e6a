import type { Compiler } from '../nvidia/compiler.ts';
import type { DRIVER } from '../nvidia/declarations.ts';
import type { Library } from '../nvidia/library.ts';
import { sourceOf, type KernelCode } from '../program/program.ts';
import type { DiskCache } from './disk-cache.ts';

/** Kernels that no plan uses stay loaded until there are this many. */
const MAX_IDLE_KERNELS = 4096;

interface Loaded {
  readonly module: number;
  readonly function: number;
  users: number;
}

export interface KernelSources {
  readonly driver: Library<typeof DRIVER>;
  readonly compiler: Compiler;
  readonly architecture: number;
  readonly cache: DiskCache | undefined;
  synchronize(): void;
}

/** The kernels that are loaded on one GPU. */
export class KernelStore {
  compilations = 0;
  readonly #loaded = new Map<string, Loaded>();
  readonly #idle = new Set<string>();

  constructor(private readonly sources: KernelSources) {}

  /** The `CUfunction` of each kernel, which is valid until it is released. Missing ones are compiled side by side. */
  acquire(kernels: readonly KernelCode[]): number[] {
    const missing = new Map(kernels.filter(({ name }) => !this.#loaded.has(name)).map((code) => [code.name, code]));
    if (missing.size > 0) this.#obtain([...missing.values()]);
    const functions = kernels.map(({ name }) => {
      const loaded = this.#loaded.get(name) as Loaded;
      loaded.users++;
      this.#idle.delete(name);
      return loaded.function;
    });
    if (this.#idle.size > MAX_IDLE_KERNELS) this.#unloadOldest();
    return functions;
  }

  release(kernels: readonly KernelCode[]): void {
    for (const { name } of kernels) if (--(this.#loaded.get(name) as Loaded).users === 0) this.#idle.add(name);
  }

  #obtain(kernels: readonly KernelCode[]): void {
    const { compiler, architecture, cache } = this.sources;
    const keyOf = (code: KernelCode): string => `${compiler.identity} sm_${architecture}\n${sourceOf([code])}`;
    const unknown: KernelCode[] = [];
    for (const code of kernels) {
      const image = cache?.read(keyOf(code));
      if (image === undefined) unknown.push(code);
      else this.#load(code, image);
    }
    if (unknown.length === 0) return;
    this.compilations += unknown.length;
    compiler
      .compile(
        unknown.map((code) => sourceOf([code])),
        architecture,
      )
      .forEach((image, index) => {
        cache?.write(keyOf(unknown[index]), image);
        this.#load(unknown[index], image);
      });
  }

  #load({ name }: KernelCode, image: Uint8Array): void {
    const { driver } = this.sources;
    const module = driver.get('cuModuleLoadData', image);
    this.#loaded.set(name, { module, function: driver.get('cuModuleGetFunction', module, name), users: 0 });
    this.#idle.add(name);
  }

  #unloadOldest(): void {
    this.sources.synchronize();
    for (const name of [...this.#idle].slice(0, -MAX_IDLE_KERNELS / 2)) {
      this.sources.driver.call('cuModuleUnload', (this.#loaded.get(name) as Loaded).module);
      this.#loaded.delete(name);
      this.#idle.delete(name);
    }
  }
}

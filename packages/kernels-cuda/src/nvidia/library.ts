import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TensorloomError } from '@tensorloom/core';
import { addon, type Argument } from '../addon.ts';
import { DRIVER, type CudaMajor, type Declaration } from './declarations.ts';
import { namesIn, type SearchPath } from './search.ts';

export type FunctionOf<Declared extends Declaration> = keyof Declared['functions'] & string;

const WORD = new BigUint64Array(1);

function openCompanions({ companions }: Declaration, major: CudaMajor, folders: readonly string[]): void {
  for (const companion of companions) {
    const stem = companion.replace('$MAJOR', String(major));
    const paths = folders.flatMap((folder) =>
      namesIn(folder)
        .filter((name) => name.startsWith(stem))
        .map((name) => join(folder, name)),
    );
    try {
      if (paths.length > 0) addon().open(paths[0]);
    } catch {
      // If the library cannot do without it, opening the library says so.
    }
  }
}

function remedyFor(declared: Declaration, major: CudaMajor, { system }: SearchPath): string {
  if (!system) return 'Add its folder to TENSORLOOM_CUDA_PATH, or unset that.';
  if (declared === DRIVER) return 'Install the driver. A container also needs access to the GPU, as with --gpus all.';
  return `Install it, for example with \`pip install ${declared.wheel[major]}\`, or set CUDA_HOME.`;
}

/** One of NVIDIA's libraries. Every function of these returns a status, which is 0 for success. */
export class Library<Declared extends Declaration> {
  readonly #addresses = new Map<string, number>();

  private constructor(
    private readonly declared: Declared,
    handle: number,
    readonly path: string,
  ) {
    for (const name of Object.keys(declared.functions)) {
      const address = addon().find(handle, name);
      if (address === 0) {
        const reason = `${declared.title} must have ${name}, got an older one at ${path}. Upgrade it.`;
        throw new TensorloomError('FailedPrecondition', reason);
      }
      this.#addresses.set(name, address);
    }
  }

  static open<Declared extends Declaration>(
    declared: Declared,
    major: CudaMajor,
    search: SearchPath,
  ): Library<Declared> {
    const file = declared.file[major];
    const homes = search.folders.filter((folder) => existsSync(join(folder, file)));
    let problem = `there is none in ${search.folders.join(', ')}`;
    for (const home of [...homes, ...(search.system ? [''] : [])]) {
      const path = join(home, file);
      if (home !== '') openCompanions(declared, major, [home, ...search.folders]);
      try {
        return new Library(declared, addon().open(path), path);
      } catch (error) {
        if (error instanceof TensorloomError) throw error;
        if (home !== '' || homes.length === 0) problem = (error as Error).message;
      }
    }
    const reason = `the GPU needs ${declared.title}, but ${file} did not load (${problem}).`;
    throw new TensorloomError('FailedPrecondition', `${reason} ${remedyFor(declared, major, search)}`);
  }

  /** Calls a function and gives its status. */
  attempt(name: FunctionOf<Declared>, ...args: Argument[]): number {
    const { length } = this.declared.functions[name];
    if (args.length !== length)
      throw new TensorloomError('Internal', `${name} takes ${length} arguments, got ${args.length}.`);
    return addon().call(this.addressOf(name), ...args);
  }

  call(name: FunctionOf<Declared>, ...args: Argument[]): void {
    this.check(name, this.attempt(name, ...args));
  }

  /** Calls a function whose first parameter receives a handle, an address or a count. */
  get(name: FunctionOf<Declared>, ...args: Argument[]): number {
    WORD[0] = 0n;
    this.call(name, WORD, ...args);
    return Number(WORD[0]);
  }

  /** As `get`, where it is the last parameter. */
  getLast(name: FunctionOf<Declared>, ...args: Argument[]): number {
    WORD[0] = 0n;
    this.call(name, ...args, WORD);
    return Number(WORD[0]);
  }

  addressOf(name: FunctionOf<Declared>): number {
    return this.#addresses.get(name) as number;
  }

  check(name: FunctionOf<Declared>, status: number): void {
    if (status === 0) return;
    const code = this.declared.exhausted.includes(status) ? 'ResourceExhausted' : 'Internal';
    throw new TensorloomError(code, `${name} of ${this.declared.title} failed with ${this.describe(status)}.`);
  }

  describe(status: number): string {
    const describer = this.#addresses.get('cuGetErrorString');
    if (describer === undefined || addon().call(describer, status, WORD) !== 0) return `status ${status}`;
    return `status ${status}, ${addon().textAt(Number(WORD[0]))}`;
  }
}

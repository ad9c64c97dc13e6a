import { createHash } from 'node:crypto';
import { FAILURE, Location, type Launch } from './program.ts';

/** A kernel's parameters hold 512 words. Past this many, sizes go into the source, which leaves room for addresses. */
const MAX_SIZE_WORDS = 192;

export class SiteNumber {
  constructor(readonly number: number) {}
}

/** A list becomes a struct or an array. */
export type KernelArgument = number | Location | SiteNumber | readonly KernelArgument[];

export interface DraftOptions {
  /** Sizes are written into the source, which is faster, but makes a kernel for each shape. */
  readonly literal: boolean;
  /** The kernel does nothing once its run has failed. */
  readonly guarded: boolean;
}

/** The arguments of a kernel that is being written. Each method gives a C++ expression. */
export class KernelDraft {
  readonly #words: (number | bigint | Location)[] = [];

  constructor(private readonly options: DraftOptions) {}

  /** A 64-bit word that is passed at launch. */
  word(value: number | bigint | Location): string {
    return `arguments.words[${this.#words.push(value) - 1}]`;
  }

  number(value: number | bigint): string {
    if (!this.options.literal && this.#words.length < MAX_SIZE_WORDS) return this.word(value);
    return value === -(2n ** 63n) ? 'least<i64>()' : `${value}ll`;
  }

  argument(value: KernelArgument): string {
    if (typeof value === 'number') return this.number(value);
    if (value instanceof Location) return `Address{${this.word(value)}}`;
    if (value instanceof SiteNumber) return `Site{${this.argument(FAILURE)}, ${this.word(value.number)}}`;
    return `{${value.map((each) => this.argument(each)).join(', ')}}`;
  }

  finish(header: string, statements: readonly string[], blocks: number, threads: number): Launch {
    const guard = this.options.guarded ? [`if (hasFailed(${this.argument(FAILURE)})) return;`] : [];
    const rest = [`(const Arguments<${this.#words.length}> arguments) {`, ...guard, ...statements, '}'].join('\n');
    const name = `k${createHash('sha256').update(`${threads}${rest}`).digest('hex').slice(0, 32)}`;
    const definition = `extern "C" __global__ void __launch_bounds__(${threads}) ${name}${rest}`;
    return { kind: 'launch', code: { name, header, definition }, blocks, threads, words: this.#words };
  }
}

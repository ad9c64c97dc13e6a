import { formatType, type EagerTensor } from '../tensor/tensor.ts';
import { VariableCell } from '../tensor/variable-cell.ts';
import type { CompiledProgram } from './compiled-program.ts';
import { LruCache } from './lru-cache.ts';

/** The outcome of lowering some work for one set of arguments. */
export interface Specialization {
  /** Absent if the work has to run step by step. */
  readonly program: CompiledProgram | undefined;
  /** The arguments whose values it is specialised on, besides the dtypes and shapes of all. */
  readonly specializedOn: ReadonlySet<number>;
}

function describeTypes(args: readonly EagerTensor[]): string {
  let key = '';
  for (const arg of args) {
    key += `|${arg.dtype}`;
    for (const dim of arg.staticShape) key += `,${dim}`;
    const cell = arg.dtype === 'resource' ? VariableCell.behind(arg) : undefined;
    // A plan treats one variable passed twice as one.
    if (cell) key += `${formatType(cell.content)}@${args.findIndex((other) => VariableCell.behind(other) === cell)}`;
  }
  return key;
}

function describeValues(args: readonly EagerTensor[], indices: readonly number[]): string {
  let key = '';
  for (const index of indices) key += `|${index}=${args[index].storage.fingerprint()}`;
  return key;
}

/** A bounded cache of specializations, by their arguments' types and by the values that turned out to matter. */
export class PlanCache<Entry extends Specialization> {
  /** Under a key of types alone is either the entry, or the arguments whose values complete the key. */
  private readonly entries: LruCache<Entry | number[]>;

  constructor(capacity: number) {
    this.entries = new LruCache(capacity, (entry) => {
      if (!Array.isArray(entry)) entry.program?.dispose();
    });
  }

  get size(): number {
    return this.entries.size;
  }

  /** `work` tells apart the things that share this cache. */
  obtain(work: string, args: readonly EagerTensor[], specialize: () => Entry): Entry {
    return this.find(work, args) ?? this.add(work, args, specialize());
  }

  find(work: string, args: readonly EagerTensor[]): Entry | undefined {
    const key = work + describeTypes(args);
    const byTypes = this.entries.get(key);
    return (Array.isArray(byTypes) ? this.entries.get(key + describeValues(args, byTypes)) : byTypes) as
      Entry | undefined;
  }

  add(work: string, args: readonly EagerTensor[], entry: Entry): Entry {
    const key = work + describeTypes(args);
    const byTypes = this.entries.get(key);
    const deciding = [...new Set([...(Array.isArray(byTypes) ? byTypes : []), ...entry.specializedOn])];
    if (deciding.length > 0) this.entries.set(key, deciding);
    this.entries.set(key + describeValues(args, deciding), entry);
    return entry;
  }
}

import { bytesPerElement } from '../../tensor/dtype.ts';
import { isFallible, type Instruction, type Value } from '../ir.ts';
import { isWhole, type Layout } from '../layout.ts';
import { MAX_RESIDENT_ROW, type LoopInstruction, type LoopStep, type Place } from '../plan.ts';
import { mergeCuts, strideAt, type Cuts } from './cuts.ts';
import { isImmediate, ownerOf, unwrap, type Expression, type Leaf } from './expression.ts';
import type { Unit } from './unit.ts';

/** Beyond this, a loop's registers no longer fit in the first-level cache. */
const MAX_LOOP_VALUES = 128;

/** How a loop's positions are divided. `columns` and `block` (rows times columns) are set by its reductions. */
interface Domain {
  readonly cuts: Cuts;
  readonly columns?: number;
  readonly block?: number;
  readonly reducesColumns?: boolean;
}

/** An expression, and the reduction of its last value if there is one. */
export interface Work {
  readonly expression: Expression;
  readonly reduction?: Instruction<'reduce'>;
}

function reducesRows({ source }: Value): boolean {
  return source.op === 'reduce' && source.attrs.inner > 1;
}

/** A fused loop that is still taking on work. It holds values of two sizes: one for each position, or for each row. */
export class LoopUnit implements Unit {
  readonly reads = new Set<Value>();
  readonly writes = new Set<Value>();
  fallible = false;
  private domain: Domain = { cuts: [] };
  private label = '';
  /** In order: each value in the loop, with its leaf unless the loop computes it. */
  private readonly values = new Map<Value, Leaf | undefined>();

  constructor(
    readonly position: number,
    private readonly size: number,
    private readonly homeOf: (value: Value) => Unit | undefined,
  ) {}

  accepts(work: Work): boolean {
    const { leaves, nodes } = work.expression;
    if (this.values.size + leaves.length + nodes.length > MAX_LOOP_VALUES) return false;
    return leaves.every((leaf) => this.canRead(leaf)) && this.domainWith(work) !== undefined;
  }

  /** Takes on work that it accepts, and gives the values that it newly has to read from memory. */
  add(work: Work): Value[] {
    this.domain = this.domainWith(work) as Domain;
    const loaded: Value[] = [];
    for (const leaf of work.expression.leaves) {
      if (this.values.has(leaf.value)) continue;
      this.values.set(leaf.value, leaf);
      if (!isImmediate(leaf.base) && this.homeOf(leaf.base) !== this) loaded.push(ownerOf(leaf.base));
      this.label ||= leaf.value.source.label;
    }
    for (const value of [...work.expression.nodes, ...(work.reduction?.outputs ?? [])]) {
      if (!this.values.has(value)) this.values.set(value, undefined);
      if (!this.fallible) this.label = value.source.label;
      this.fallible ||= isFallible(value.source);
    }
    for (const owner of loaded) this.reads.add(owner);
    return loaded;
  }

  mayOverwrite(read: Value, written: Value): boolean {
    if (read.size !== this.size || written.size !== this.size) return false;
    if (bytesPerElement(read.dtype) !== bytesPerElement(written.dtype)) return false;
    return [...this.values.values()].every(
      (leaf) =>
        leaf === undefined ||
        ownerOf(leaf.base) !== read ||
        (leaf.base.size === this.size && isWhole(leaf.layout, this.size)),
    );
  }

  toStep(placeOf: (value: Value) => Place): LoopStep {
    const { columns = this.size, block = this.size } = this.domain;
    const cuts = [...new Set([1, ...this.domain.cuts])].filter((cut) => cut < this.size).reverse();
    const extentsBetween = (inner: number, outer: number): number[] =>
      cuts.flatMap((cut, axis) => (cut >= inner && cut < outer ? [(cuts[axis - 1] ?? this.size) / cut] : []));
    const loop = {
      batch: extentsBetween(block, this.size),
      rows: extentsBetween(columns, block),
      columns: extentsBetween(1, columns),
      instructions: this.instructions(cuts),
    };
    const [inputs, outputs] = [this.reads, this.writes].map((values) => [...values].map(placeOf));
    return { kind: 'loop', label: this.label, loop, inputs, outputs };
  }

  /** What this loop computes itself is at hand only at the same position, or along a row short enough to keep. */
  private canRead({ value, base, layout }: Leaf): boolean {
    const home = this.homeOf(ownerOf(base));
    if (home !== this) return home === undefined || home.position < this.position;
    if (base !== ownerOf(base) || reducesRows(base)) return false;
    if (value === base) return true;
    const { columns = Infinity } = this.domain;
    if (columns > MAX_RESIDENT_ROW || value.size !== this.size || base.size * columns !== this.size) return false;
    const alongRows = base.size === 1 ? [0] : [1, 0];
    return layout.offset === 0 && layout.shape.at(-1) === columns && layout.strides.join() === alongRows.join();
  }

  private domainWith({ expression, reduction }: Work): Domain | undefined {
    const { size, cuts } = expression;
    const { columns, block, reducesColumns } = this.domain;
    const perRow = size !== this.size;
    if (cuts === undefined || (perRow && (reduction !== undefined || size * (columns ?? 0) !== this.size))) {
      return undefined;
    }
    let domain = this.domain;
    if (reduction !== undefined) {
      const { extent, inner } = reduction.attrs;
      domain =
        inner === 1
          ? { ...domain, columns: extent, reducesColumns: true }
          : { ...domain, columns: inner, block: extent * inner };
      if ((columns ?? domain.columns) !== domain.columns || (block ?? domain.block) !== domain.block) return undefined;
      const both = domain.block !== undefined && (reducesColumns === true || inner === 1);
      if (both && (domain.columns as number) > MAX_RESIDENT_ROW) return undefined;
    }
    const needed = [...cuts.map((cut) => (cut * this.size) / size), domain.columns ?? 1, domain.block ?? 1];
    const merged = mergeCuts(domain.cuts, needed);
    return merged && { ...domain, cuts: merged };
  }

  private instructions(cuts: Cuts): LoopInstruction[] {
    const instructions: LoopInstruction[] = [];
    const registers = new Map<Value, number>();
    const registerOf = (value: Value): number => registers.get(unwrap(value)) as number;
    const emit = (instruction: LoopInstruction): number => instructions.push(instruction) - 1;
    const [reads, writes] = [[...this.reads], [...this.writes]];

    const read = ({ value: { dtype, size }, base, layout }: Leaf): number => {
      if (base.source.op === 'constant' && isImmediate(base)) {
        return emit({ op: 'constant', dtype, bytes: base.source.attrs.tensor.bytes() });
      }
      const repeats = this.size / size;
      const spread: Layout = { ...layout, shape: [...layout.shape, repeats], strides: [...layout.strides, 0] };
      const access = { offset: layout.offset, strides: cuts.map((cut) => strideAt(spread, cut)) };
      if (base.source.op === 'iota') return emit({ op: 'index', dtype, access });
      if (this.homeOf(base) === this) return registerOf(base);
      return emit({ op: 'load', dtype, input: reads.indexOf(ownerOf(base)), access });
    };
    const compute = (value: Value): number => {
      const { dtype, source } = value;
      const args = source.inputs.map(registerOf);
      if (source.op === 'apply') return emit({ op: 'apply', dtype, fn: source.attrs.fn, args });
      if (source.op !== 'reduce') return args[0];
      const reduction = { dtype, combine: source.attrs.combine, arg: args[0] };
      if (reducesRows(value)) return emit({ op: 'reduceRows', ...reduction, output: writes.indexOf(value) });
      return emit({ op: 'reduceColumns', ...reduction });
    };

    for (const [value, leaf] of this.values) {
      registers.set(value, leaf === undefined ? compute(value) : read(leaf));
      if (!this.writes.has(value) || reducesRows(value)) continue;
      const per = value.size === this.size ? 'element' : 'row';
      emit({ op: 'store', dtype: value.dtype, per, arg: registerOf(value), output: writes.indexOf(value) });
    }
    return instructions;
  }
}

import type { KernelName } from '../../primitives/kernel-attrs.ts';
import { KERNEL_TRAITS } from '../../primitives/kernel-rules.ts';
import {
  createInstruction,
  isGiven,
  isKernel,
  type Instruction,
  type Program,
  type Update,
  type Value,
} from '../ir.ts';
import { denseLayout, isContiguous } from '../layout.ts';
import type { Paced } from '../paced.ts';
import { ControlUnit } from './control-unit.ts';
import { collectExpression, isCheap, isImmediate, ownerOf, unwrap, type Expression } from './expression.ts';
import { LoopUnit, type Work } from './loop-unit.ts';
import { KernelUnit, type StoredOperand, type Unit } from './unit.ts';

/** A longer expression is split, which keeps loops in cache and scheduling linear in the program's size. */
const MAX_EXPRESSION_NODES = 48;
/** A loop this small goes right after what it needs, so that it never stands between two loops that could be one. */
const MAX_HOISTED_ELEMENTS = 4096;
/** Leaves room for hoisted loops between two units. */
const POSITION_GAP = 2 ** 20;
/** How many of the loops that last read a value are offered further work on it. */
const SIBLINGS_TRIED = 4;

export interface Schedule {
  readonly units: readonly Unit[];
  /** For each result, the value whose memory it is. */
  readonly results: readonly Value[];
  /** Values that are written straight into a variable's parameter. */
  readonly overwritten: ReadonlyMap<Value, Value>;
}

/**
 * Groups instructions into kernels and fused loops. Elementwise work waits until something needs it, and then joins a
 * loop that already touches its data, if there is one no earlier than all it depends on. So no cycle can form.
 */
class Scheduler {
  private readonly units: Unit[] = [];
  /** The first unit to compute each value, which is the one that writes it out if anything has to. */
  private readonly homes = new Map<Value, Unit>();
  private readonly readers = new Map<Value, Unit[]>();
  private readonly cheap = new Set<Value>();
  private end = 0;
  /** No new work goes before this position. */
  private floor = 0;

  *schedule(program: Program): Paced<Schedule> {
    for (const instruction of program.instructions) {
      this.visit(instruction);
      yield;
    }
    const results = program.results.map((result) => this.store(result));
    const overwritten = this.scheduleUpdates(program.updates, new Set(results));
    return { units: this.units.toSorted((a, b) => a.position - b.position), results, overwritten };
  }

  private visit(instruction: Instruction): void {
    const { inputs, outputs } = instruction;
    if (isKernel(instruction)) return this.addKernel(instruction);
    if (instruction.op === 'control') {
      const owners = inputs.map((input) => this.store(input));
      return this.addWhole(new ControlUnit(this.end + POSITION_GAP, instruction, owners));
    }
    if (instruction.op === 'bitcast') return void this.store(inputs[0]);
    if (instruction.op === 'view' && unwrap(outputs[0]) === outputs[0] && !isImmediate(unwrap(inputs[0]))) {
      return this.place(ownerOf(inputs[0]));
    }
    if (instruction.op === 'apply') {
      const expression = this.expressionOf(outputs[0]);
      if (expression.cuts === undefined || expression.nodes.length > MAX_EXPRESSION_NODES) this.storeAll(inputs);
      if (isCheap(expression)) this.cheap.add(outputs[0]);
    }
    if (instruction.op === 'reduce') {
      const work = (): Work => ({ expression: this.expressionOf(inputs[0]), reduction: instruction });
      if (!this.newLoop(Infinity, inputs[0].size).accepts(work())) this.store(inputs[0]);
      this.homes.set(outputs[0], this.addWork(work()));
    }
  }

  private isStored(value: Value): boolean {
    return this.homes.get(value)?.writes.has(value) ?? false;
  }

  private expressionOf(root: Value): Expression {
    const recomputed = (value: Value): boolean => value.source.op === 'view' || this.cheap.has(value);
    return collectExpression([root], (value) => this.homes.has(value) && (this.isStored(value) || !recomputed(value)));
  }

  /** Has some loop compute a value. */
  private place(value: Value): void {
    if (isGiven(value) || this.homes.has(value)) return;
    this.homes.set(value, this.addWork({ expression: this.expressionOf(value) }));
  }

  /** Has a value written to memory, and gives the value that owns that memory. */
  private store(value: Value): Value {
    const owner = ownerOf(value);
    this.place(owner);
    const home = this.homes.get(owner);
    if (home instanceof LoopUnit) home.writes.add(owner);
    return owner;
  }

  private storeAll(values: readonly Value[]): void {
    for (const value of values) if (!isImmediate(unwrap(value))) this.store(value);
  }

  private noteRead(owner: Value, reader: Unit): void {
    const readers = this.readers.get(owner);
    if (readers === undefined) this.readers.set(owner, [reader]);
    else if (readers.at(-1) !== reader) readers.push(reader);
  }

  private append<Added extends Unit>(unit: Added): Added {
    this.units.push(unit);
    this.end = Math.max(this.end, unit.position);
    return unit;
  }

  private newLoop(position: number, size: number): LoopUnit {
    return new LoopUnit(position, size, (value) => this.homes.get(value));
  }

  private addKernel(instruction: Instruction<KernelName>): void {
    const operands = instruction.inputs.map((value): StoredOperand => {
      const { op, attrs, inputs } = value.source;
      if (op === 'view' && KERNEL_TRAITS[instruction.op].strided) {
        return { value, owner: this.store(inputs[0]), layout: attrs };
      }
      const dense = denseLayout(value.shape);
      if (op === 'view' && isContiguous(attrs)) {
        return { value, owner: this.store(inputs[0]), layout: { ...dense, offset: attrs.offset } };
      }
      return { value, owner: this.store(value), layout: dense };
    });
    this.addWhole(new KernelUnit(this.end + POSITION_GAP, instruction, operands));
  }

  /** Adds a unit that takes on no further work. */
  private addWhole(unit: Unit): void {
    this.append(unit);
    for (const owner of unit.reads) this.noteRead(owner, unit);
    for (const output of unit.writes) this.homes.set(output, unit);
  }

  private addWork(work: Work): LoopUnit {
    const loop = this.findLoop(work) ?? this.append(this.newLoop(this.positionFor(work), work.expression.size));
    for (const owner of loop.add(work)) this.noteRead(this.store(owner), loop);
    for (const node of work.expression.nodes) if (!this.homes.has(node)) this.homes.set(node, loop);
    return loop;
  }

  private findLoop(work: Work): LoopUnit | undefined {
    const { leaves, nodes, size } = work.expression;
    const owners = leaves.filter(({ base }) => !isImmediate(base)).map(({ base }) => ownerOf(base));
    const related = new Set([
      ...[...owners, ...nodes].map((value) => this.homes.get(value)),
      ...owners.flatMap((owner) => (owner.size === size && this.readers.get(owner)?.slice(-SIBLINGS_TRIED)) || []),
    ]);
    return [...related]
      .filter((unit) => unit instanceof LoopUnit)
      .sort((a, b) => b.position - a.position)
      .find((loop) => loop.position > this.floor && loop.accepts(work));
  }

  private positionFor({ expression: { size, leaves } }: Work): number {
    if (size > MAX_HOISTED_ELEMENTS) return this.end + POSITION_GAP;
    return Math.max(this.floor, ...leaves.map(({ base }) => this.homes.get(ownerOf(base))?.position ?? 0)) + 1;
  }

  private copyOf(value: Value): Value {
    const [copy] = createInstruction('copy', {}, [value], [value], value.source.label).outputs;
    return this.store(copy);
  }

  /** Variables change last, so that a run that fails leaves them as they were, and in place wherever that is safe. */
  private scheduleUpdates(updates: readonly Update[], taken: Set<Value>): Map<Value, Value> {
    this.floor = this.end;
    const staged = updates.map(({ variable, value }) => {
      const owner = ownerOf(value);
      const direct = this.homes.get(owner)?.mayOverwrite(variable, owner) === true && isKernel(owner.source);
      const own = direct && !taken.has(owner) ? owner : this.copyOf(value);
      taken.add(own);
      return own;
    });
    // A scatter checks its indices before it writes, so it does not hold back the updates of its siblings.
    const writers = new Set(staged.map((value) => this.homes.get(value)).filter((unit) => unit instanceof KernelUnit));
    const risks = this.units.filter((unit) => unit.fallible && !writers.has(unit as KernelUnit));
    const lastRisk = risks.reduce((last, { position }) => Math.max(last, position), 0);
    const inPlace = updates.map(({ variable }, index) => {
      const home = this.homes.get(staged[index]) as Unit;
      const isDone = (reader: Unit): boolean =>
        reader === home ? home.mayOverwrite(variable, staged[index]) : reader.position < home.position;
      return home.position > lastRisk && (this.readers.get(variable) ?? []).every(isDone);
    });
    this.floor = this.end;
    return new Map(
      updates.map(({ variable }, index) => [inPlace[index] ? staged[index] : this.copyOf(staged[index]), variable]),
    );
  }
}

export function schedule(program: Program): Paced<Schedule> {
  return new Scheduler().schedule(program);
}

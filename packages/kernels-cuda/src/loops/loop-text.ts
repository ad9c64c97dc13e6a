// The statements that every kind of loop kernel is made of. They expect `row` and `column` to hold flat positions.
// Instruction i gives `v<i>`. A value that varies along the row is computed for each lane, from the pack `p<i>`.
import { sizeOf, type Access, type Loop, type PlainDType } from '@tensorloom/core';
import { STORED, laneOf } from '../program/c-types.ts';
import type { KernelDraft } from '../program/kernel-draft.ts';
import type { Launch, Location } from '../program/program.ts';
import type { StepWriter } from '../program/step-writer.ts';
import { find, fits32Bits, lanesOf, shapeOf, sourcesOf, splitAccess, variesAlongRow } from './analysis.ts';
import type { Axis, InstructionOf, PlacedLoop } from './analysis.ts';
import { failureOf, headerFor, scalarCall } from './scalar-calls.ts';

export interface Pass {
  /** The values that `statements` read. */
  readonly roots: readonly number[];
  /** Run for each lane. */
  readonly statements: readonly string[];
  readonly stores: boolean;
  /** Follows the name of each pack, if they were all fetched beforehand. */
  readonly packIndex?: string;
}

export const unrolled = (counter: string, count: number): string =>
  `#pragma unroll\nfor (int ${counter} = 0; ${counter} < ${count}; ++${counter})`;

export class LoopText {
  readonly loop: Loop;
  readonly isLarge: boolean;
  readonly lanes: number;
  readonly varies: readonly boolean[];
  readonly #draft: KernelDraft;
  readonly #pointers = new Map<string, string>();

  constructor(
    private readonly writer: StepWriter,
    private readonly placed: PlacedLoop,
  ) {
    this.loop = placed.loop;
    const size = sizeOf(shapeOf(this.loop));
    this.isLarge = writer.isLarge(size);
    this.lanes = this.isLarge ? lanesOf(this.loop) : 1;
    this.varies = variesAlongRow(this.loop);
    this.#draft = writer.draft(size);
  }

  number(value: number): string {
    return `Index(${this.#draft.number(value)})`;
  }

  pointer(at: Location, dtype: PlainDType): string {
    const key = `${at.slot}+${at.offset}`;
    if (!this.#pointers.has(key)) this.#pointers.set(key, this.#draft.word(at));
    return `reinterpret_cast<${STORED[dtype]}*>(${this.#pointers.get(key)})`;
  }

  packType(dtype: PlainDType): string {
    return `Pack<${STORED[dtype]}, ${this.lanes}>`;
  }

  /** Defines the values that are the same along a row, of those that `accepts` takes. */
  rowValues(accepts: (index: number) => boolean = () => true): string[] {
    return this.loop.instructions.flatMap(({ op }, index) => {
      const isValue = op !== 'store' && op !== 'reduceRows' && op !== 'reduceColumns';
      return isValue && !this.varies[index] && accepts(index) ? [this.#define(index)] : [];
    });
  }

  /** Fills `target` with the lanes of a load. */
  fetch({ input, dtype, access }: InstructionOf<'load'>, target: string): string {
    const { rows, columns } = splitAccess(this.loop, access);
    const { stride } = columns.at(-1) as Axis;
    const [source, offset] = [this.pointer(this.placed.inputs[input], dtype), this.#offset(access, 'Index')];
    const jumps = [access.offset, ...[...rows, ...columns.slice(0, -1)].map((axis) => axis.stride)];
    if (this.lanes === 1 || (stride === 1 && jumps.every((jump) => jump % this.lanes === 0))) {
      return `${target} = *reinterpret_cast<const ${this.packType(dtype)}*>(${source} + Index(${offset}));`;
    }
    const element = `${source}[Index(${offset} + lane * ${this.number(stride)})]`;
    return `${unrolled('lane', this.lanes)} ${target}.lanes[lane] = ${element};`;
  }

  /** The work on one pack of columns. Every load comes before every store, because they may share memory. */
  pass({ roots, statements, stores, packIndex }: Pass): string[] {
    const written = stores ? find(this.loop, 'store').filter(([, { per }]) => per === 'element') : [];
    const needed = sourcesOf(
      this.loop,
      [...roots, ...written.map(([, { arg }]) => arg)],
      (index) => this.varies[index],
    );
    const fetched = packIndex === undefined ? find(this.loop, 'load').filter(([index]) => needed.includes(index)) : [];
    const position = written.length === 0 ? '' : `row * ${this.number(sizeOf(this.loop.columns))} + column`;
    return [
      ...[...fetched, ...written].map(([index, { dtype }]) => `${this.packType(dtype)} p${index};`),
      ...fetched.map(([index, load]) => this.fetch(load, `p${index}`)),
      `${unrolled('lane', this.lanes)} {`,
      ...needed.map((index) => this.#define(index, packIndex)),
      ...statements,
      ...written.map(([index, { dtype, arg }]) => `p${index}.lanes[lane] = narrow<${STORED[dtype]}>(v${arg});`),
      '}',
      ...written.map(([index, { dtype, output }]) => {
        const target = `${this.pointer(this.placed.outputs[output], dtype)} + (${position})`;
        return `*reinterpret_cast<${this.packType(dtype)}*>(${target}) = p${index};`;
      }),
    ];
  }

  /** The stores that happen once a row, on the thread for which `condition` holds. */
  rowStores(condition: string): string[] {
    return find(this.loop, 'store')
      .filter(([, { per }]) => per === 'row')
      .map(([, { dtype, arg, output }]) => {
        const target = this.pointer(this.placed.outputs[output], dtype);
        return `if (${condition}) ${target}[row] = narrow<${STORED[dtype]}>(v${arg});`;
      });
  }

  finish(statements: readonly string[], blocks: number, threads: number): Launch {
    // Unsigned, so that a negative stride wraps around to the right offset.
    const index = `using Index = ${fits32Bits(this.loop) ? 'u32' : 'u64'};`;
    return this.#draft.finish(headerFor(this.loop), [index, ...statements], blocks, threads);
  }

  #define(index: number, packIndex = ''): string {
    return `const ${laneOf(this.loop.instructions[index].dtype)} v${index} = ${this.#value(index, packIndex)};`;
  }

  #value(index: number, packIndex: string): string {
    const each = this.loop.instructions[index];
    const { dtype } = each;
    if (each.op === 'load') {
      if (this.varies[index]) return `widen(p${index}${packIndex}.lanes[lane])`;
      const source = this.pointer(this.placed.inputs[each.input], dtype);
      return `widen(${source}[Index(${this.#offset(each.access, 'Index')})])`;
    }
    if (each.op === 'constant') {
      const words = new BigInt64Array(Math.ceil(each.bytes.length / 8));
      new Uint8Array(words.buffer).set(each.bytes);
      return `widen(fromWords<${STORED[dtype]}>(${[...words].map((word) => this.#draft.number(word)).join(', ')}))`;
    }
    if (each.op === 'index') {
      const stride = splitAccess(this.loop, each.access).columns.at(-1)?.stride ?? 0;
      const step = this.varies[index] ? ` + u64(lane) * u64(${this.#draft.number(stride)})` : '';
      return `${laneOf(dtype)}(${this.#offset(each.access, 'u64')}${step})`;
    }
    const { fn, args } = each as InstructionOf<'apply'>;
    const failure = failureOf(fn, dtype);
    const operand = this.loop.instructions[args[args.length - 1]].dtype;
    const call = { fn, args: args.map((arg) => `v${arg}`), operand, result: dtype };
    return scalarCall(call, failure && this.#draft.argument(this.writer.site(failure)));
  }

  #offset(access: Access, type: string): string {
    const { rows, columns } = splitAccess(this.loop, access);
    const start = access.offset === 0 ? [] : [`${type}(${this.#draft.number(access.offset)})`];
    return [...start, ...this.#terms('row', rows, type), ...this.#terms('column', columns, type)].join(' + ') || '0';
  }

  #terms(flat: string, axes: readonly Axis[], type: string): string[] {
    return axes.flatMap(({ extent, stride }, index) => {
      if (stride === 0) return [];
      const inner = sizeOf(axes.slice(index + 1).map((axis) => axis.extent));
      const quotient = inner === 1 ? flat : `${flat} / ${this.number(inner)}`;
      const coordinate = index === 0 ? quotient : `${quotient} % ${this.number(extent)}`;
      return stride === 1
        ? `${type}(${coordinate})`
        : `${type}(${coordinate}) * ${type}(${this.#draft.number(stride)})`;
    });
  }
}

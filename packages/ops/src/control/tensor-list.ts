import {
  EagerTensor,
  PackedStrings,
  Storage,
  Tensor,
  constant,
  describeValue,
  formatShape,
  formatType,
  invalidArgument,
  isFullyKnown,
  isPlain,
  mergeShapes,
  sameShape,
  stringTensor,
  stringsOf,
  type PartialShape,
  type Shape,
  type TensorType,
} from '@tensorloom/core';
import * as prim from '../base/primitives.ts';

type Items = Map<number, EagerTensor>;

/** How a version of a list differs from a neighbouring one. */
interface Difference {
  readonly index: number;
  readonly item: EagerTensor | undefined;
  readonly neighbour: TensorList;
}

/**
 * An immutable list of tensors, in which an item that was never set is zeros. The versions of a list share one map: the
 * last to be used holds it, and each other one holds its difference from a neighbour. So a loop that writes an item, and
 * a gradient that walks back over the versions, both take constant time a step.
 */
export class TensorList {
  private constructor(
    readonly content: TensorType,
    readonly length: number,
    private state: Items | Difference,
    /** The tensor that the list was made from, whose first `count` rows stand for items that were not set since. */
    private readonly source?: { readonly rows: EagerTensor; readonly count: number },
  ) {}

  static blank(content: TensorType, length: number): TensorList {
    if (length < 0) throw invalidArgument(`a list's length must not be negative, got ${length}.`);
    return new TensorList(content, length, new Map());
  }

  static ofRows(content: TensorType, rows: EagerTensor): TensorList {
    return new TensorList(content, rows.shape[0], new Map(), { rows: rows.retain(), count: rows.shape[0] });
  }

  static in(handle: Tensor): TensorList {
    const list = handle.concrete('TensorList').storage.objects?.[0];
    if (list instanceof TensorList) return list;
    throw invalidArgument(`the variant must hold a list, got ${describeValue(list)}.`);
  }

  toTensor(): EagerTensor {
    return new EagerTensor('variant', [], Storage.ofObjects([this]));
  }

  /** An item, or zeros of `shape` if it was never set. */
  at(index: number, shape: PartialShape): Tensor {
    this.checkIndex(index);
    return this.find(index) ?? prim.zeros(this.blankShape(shape), this.content.dtype);
  }

  with(index: number, item: EagerTensor, length = this.length): TensorList {
    this.checkIndex(index, length);
    if (item.dtype !== this.content.dtype)
      throw invalidArgument(`an item must be ${formatType(this.content)}, got ${item.dtype}.`);
    mergeShapes(this.content.shape, item.shape, "the list's element shape and the item's");
    return this.changed(index, item.retain(), length);
  }

  resized(length: number): TensorList {
    if (length < 0) throw invalidArgument(`a list's length must not be negative, got ${length}.`);
    const dropped = length === this.length - 1 ? [length] : [...this.items().keys()].filter((index) => index >= length);
    return [length, ...dropped].reduce<TensorList>((list, index) => list.changed(index, undefined, length), this);
  }

  /** The items at some indices, along a new first axis. */
  stack(indices: readonly number[], shape: PartialShape): Tensor {
    const items = indices.map((index) => (this.checkIndex(index), this.find(index)));
    const itemShape = items.find((item) => item !== undefined)?.shape ?? this.blankShape(shape);
    const odd = items.find((item) => item !== undefined && !sameShape(item.shape, itemShape));
    if (odd !== undefined)
      throw invalidArgument(
        `the items must have one shape, got ${formatShape(itemShape)} and ${formatShape(odd.shape)}.`,
      );
    const { dtype } = this.content;
    const blank = items.includes(undefined) ? prim.zeros(itemShape, dtype) : undefined;
    const whole = items.map((item) => item ?? (blank as Tensor));
    const type = { dtype, shape: [indices.length, ...itemShape] };
    // Joined as bytes, since a plan with thousands of inputs would cost more to compile than to run.
    if (isPlain(dtype)) return Tensor.fromBytes(Buffer.concat(whole.map((item) => item.bytes())), type);
    return stringTensor(PackedStrings.concat(whole.map(stringsOf)), type.shape);
  }

  /** Whether it is still just the rows of one tensor, and if so that tensor. */
  get asRows(): EagerTensor | undefined {
    const { rows, count } = this.source ?? {};
    return this.items().size === 0 && count === this.length && rows?.shape[0] === count ? rows : undefined;
  }

  /** A list of zeros like these items. */
  zeros(): TensorList {
    let zeros = TensorList.blank(this.content, this.length);
    if (this.content.dtype !== 'variant') return zeros;
    for (const [index, item] of [...this.items()]) zeros = zeros.with(index, TensorList.in(item).zeros().toTensor());
    return zeros;
  }

  /** Adds item by item. It takes time in proportion to the list with fewer items. */
  plus(other: TensorList): TensorList {
    if (other.length !== this.length)
      throw invalidArgument(`lists must have one length, got ${this.length} and ${other.length}.`);
    const weight = (list: TensorList): number => list.items().size + (list.source?.count ?? 0);
    const [light, heavy] = weight(this) < weight(other) ? [this, other] : [other, this];
    const indices = new Set([...Array(light.source?.count ?? 0).keys(), ...light.items().keys()]);
    const addends = [...indices].map((index) => [index, light.find(index) as EagerTensor] as const);
    return addends.reduce((sum, [index, addend]) => sum.with(index, addItems(sum.find(index), addend)), heavy);
  }

  private find(index: number): EagerTensor | undefined {
    const item = this.items().get(index);
    if (item !== undefined || this.source === undefined || index >= this.source.count) return item;
    return prim.gather(this.source.rows, constant(index, { dtype: 'int32' })) as EagerTensor;
  }

  private checkIndex(index: number, length = this.length): void {
    if (!(index >= 0 && index < length)) throw invalidArgument(`the index must be in [0, ${length}), got ${index}.`);
  }

  private blankShape(given: PartialShape): Shape {
    let shape = mergeShapes(this.content.shape, given, "the list's element shape and the one asked for");
    if (!isFullyKnown(shape))
      shape = this.items().values().next().value?.shape ?? this.source?.rows.shape.slice(1) ?? shape;
    if (isFullyKnown(shape)) return shape as Shape;
    throw invalidArgument(
      `an item that was never written needs a known shape, got ${formatShape(shape)}. Give elementShape.`,
    );
  }

  private changed(index: number, item: EagerTensor | undefined, length: number): TensorList {
    const items = this.items();
    const source = this.source && { rows: this.source.rows, count: Math.min(this.source.count, length) };
    const next = new TensorList(this.content, length, items, source);
    this.handOver(next, index, item);
    return next;
  }

  /** Gives the map to `neighbour`, in whose version `index` holds `item`. */
  private handOver(neighbour: TensorList, index: number, item: EagerTensor | undefined): void {
    const items = this.state as Items;
    this.state = { index, item: items.get(index), neighbour };
    if (item === undefined) items.delete(index);
    else items.set(index, item);
    neighbour.state = items;
  }

  private items(): Items {
    const path: TensorList[] = [this];
    for (let { state } = this; !(state instanceof Map); { state } = state.neighbour) path.push(state.neighbour);
    for (let step = path.length - 1; step > 0; step--) {
      const { index, item } = path[step - 1].state as Difference;
      path[step].handOver(path[step - 1], index, item);
    }
    return this.state as Items;
  }
}

export function addLists(a: Tensor, b: Tensor): EagerTensor {
  return TensorList.in(a).plus(TensorList.in(b)).toTensor();
}

function addItems(a: EagerTensor | undefined, b: EagerTensor): EagerTensor {
  if (a === undefined) return b;
  return a.dtype === 'variant' ? addLists(a, b) : (a.add(b) as EagerTensor);
}

import {
  checkOptions,
  eagerly,
  invalidArgument,
  toTensor,
  type DType,
  type PlainDType,
  type Tensor,
  type TensorLike,
} from '@tensorloom/core';
import { where } from '../array/selection.ts';
import { RaggedTensor } from '../ragged/ragged-tensor.ts';
import { SparseTensor } from '../sparse/sparse-tensor.ts';
import { asString } from '../strings/conversion.ts';
import { toHashBucketFast } from '../strings/hashing.ts';
import * as ops from './ops.ts';

export type KeyDType = 'int32' | 'int64' | 'string';
export type ValueDType = PlainDType | 'string';

export type KeysLike = TensorLike | RaggedTensor | SparseTensor;

/** Ragged and sparse keys give values in the same layout. */
export type ValuesFor<Keys> = Keys extends RaggedTensor
  ? RaggedTensor
  : Keys extends SparseTensor
    ? SparseTensor
    : Tensor;

function mapKeys<Keys extends KeysLike>(keys: Keys, dtype: DType, find: (keys: Tensor) => Tensor): ValuesFor<Keys> {
  if (keys instanceof RaggedTensor) return keys.withFlatValues(find(keys.flatValues)) as ValuesFor<Keys>;
  if (keys instanceof SparseTensor) return keys.withValues(find(keys.values)) as ValuesFor<Keys>;
  return find(toTensor(keys, dtype)) as ValuesFor<Keys>;
}

/** A table outlives the trace that makes it, and the caller's own handles. */
const held = (value: TensorLike, dtype?: DType): Tensor => eagerly(() => toTensor(value, dtype).retain());

export interface InitializerOptions {
  /** For plain values. Numbers as keys are int64 by default. */
  readonly keyDtype?: KeyDType;
  /** For plain values, which by default become what `constant` makes of them. */
  readonly valueDtype?: ValueDType;
}

/** The entries of a static table: a vector of keys, and one of values. */
export class KeyValueTensorInitializer {
  readonly keys: Tensor;
  readonly values: Tensor;

  constructor(keys: TensorLike, values: TensorLike, options?: InitializerOptions) {
    const { keyDtype, valueDtype } = checkOptions('KeyValueTensorInitializer', options, ['keyDtype', 'valueDtype']);
    this.keys = held(keys, keyDtype ?? (Array.isArray(keys) && typeof keys[0] === 'number' ? 'int64' : undefined));
    this.values = held(values, valueDtype);
  }
}

abstract class HashTable {
  protected constructor(
    /** The resource that the table's ops take. */
    readonly handle: Tensor,
    readonly keyDtype: KeyDType,
    readonly valueDtype: ValueDType,
    readonly defaultValue: Tensor,
  ) {}

  /** The value of each key, or the default where it has none. The option gives one default, or one for each key. */
  lookup<Keys extends KeysLike>(keys: Keys, options?: { readonly defaultValue?: TensorLike }): ValuesFor<Keys> {
    const { defaultValue = this.defaultValue } = checkOptions('lookup', options, ['defaultValue']);
    const default_value = toTensor(defaultValue, this.valueDtype);
    return mapKeys(keys, this.keyDtype, (flat) =>
      ops.LookupTableFindV2({ table_handle: this.handle, keys: flat, default_value }),
    );
  }

  /** The number of keys, as an int64 scalar. */
  size(): Tensor {
    return ops.LookupTableSizeV2({ table_handle: this.handle });
  }

  /** All the entries, in no particular order. */
  export(): { keys: Tensor; values: Tensor } {
    const { handle, keyDtype, valueDtype } = this;
    const [keys, values] = ops.LookupTableExportV2({ table_handle: handle, Tkeys: keyDtype, Tvalues: valueDtype });
    return { keys, values };
  }
}

/** A table whose entries never change. */
export class StaticHashTable extends HashTable {
  constructor({ keys, values }: KeyValueTensorInitializer, defaultValue: TensorLike) {
    const [key_dtype, value_dtype] = [keys.dtype as KeyDType, values.dtype as ValueDType];
    const handle = eagerly(() => ops.HashTableV2({ key_dtype, value_dtype }).retain());
    eagerly(() => ops.LookupTableImportV2({ table_handle: handle, keys, values }));
    super(handle, key_dtype, value_dtype, held(defaultValue, value_dtype));
  }
}

/** A table that can be changed, inside a traced function too. Each value has the shape of the default. */
export class MutableHashTable extends HashTable {
  constructor(keyDtype: KeyDType, valueDtype: ValueDType, defaultValue: TensorLike) {
    const fallback = held(defaultValue, valueDtype);
    const dtypes = { key_dtype: keyDtype, value_dtype: valueDtype };
    const create = (): Tensor =>
      fallback.rank === 0
        ? ops.MutableHashTableV2(dtypes)
        : ops.MutableHashTableOfTensorsV2({ ...dtypes, value_shape: fallback.shape });
    super(eagerly(create).retain(), keyDtype, valueDtype, fallback);
  }

  /** Adds entries, or overwrites them. Of a key that is given twice, the last value stays. */
  insert(keys: TensorLike, values: TensorLike): void {
    ops.LookupTableInsertV2({
      table_handle: this.handle,
      keys: toTensor(keys, this.keyDtype),
      values: toTensor(values, this.valueDtype),
    });
  }

  /** Removes those of the keys that are there. */
  remove(keys: TensorLike): void {
    ops.LookupTableRemoveV2({ table_handle: this.handle, keys: toTensor(keys, this.keyDtype) });
  }
}

/** Maps keys to int64 ids. A key outside the vocabulary is hashed to one of `numOovBuckets` ids that come after it. */
export class StaticVocabularyTable {
  private readonly vocabulary: StaticHashTable;

  constructor(
    initializer: KeyValueTensorInitializer,
    readonly numOovBuckets: number,
  ) {
    const name = 'StaticVocabularyTable';
    if (!Number.isSafeInteger(numOovBuckets) || numOovBuckets < 1) {
      throw invalidArgument(`numOovBuckets must be a positive integer, got ${numOovBuckets}.`, name);
    }
    if (initializer.values.dtype !== 'int64') {
      throw invalidArgument(`the ids must be int64, got ${initializer.values.dtype}. Give valueDtype.`, name);
    }
    this.vocabulary = new StaticHashTable(initializer, -1);
  }

  /** The id of each key. */
  lookup<Keys extends KeysLike>(keys: Keys): ValuesFor<Keys> {
    const { vocabulary, numOovBuckets } = this;
    return mapKeys(keys, vocabulary.keyDtype, (flat) => {
      const ids = vocabulary.lookup(flat);
      const buckets = toHashBucketFast(flat.dtype === 'string' ? flat : asString(flat), numOovBuckets);
      return where(ids.notEqual(-1), ids, buckets.add(vocabulary.size()));
    });
  }

  /** The number of ids, buckets included, as an int64 scalar. */
  size(): Tensor {
    return this.vocabulary.size().add(this.numOovBuckets);
  }
}

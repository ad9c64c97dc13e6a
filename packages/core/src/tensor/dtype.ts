export const FLOAT = ['float16', 'bfloat16', 'float32', 'float64'] as const;
export const SIGNED_INTEGER = ['int8', 'int16', 'int32', 'int64'] as const;
export const UNSIGNED_INTEGER = ['uint8', 'uint16', 'uint32', 'uint64'] as const;
export const COMPLEX = ['complex64', 'complex128'] as const;
export const INDEX = ['int32', 'int64'] as const;
export const BOOL = ['bool'] as const;
export const INTEGER = [...SIGNED_INTEGER, ...UNSIGNED_INTEGER] as const;
export const REAL = [...FLOAT, ...INTEGER] as const;
export const INEXACT = [...FLOAT, ...COMPLEX] as const;
export const NUMERIC = [...REAL, ...COMPLEX] as const;
/** The dtypes whose elements are a fixed number of bytes, which is all that a backend stores. */
export const PLAIN = [...NUMERIC, 'bool'] as const;
export const ANY_DTYPE = [...PLAIN, 'string', 'resource', 'variant'] as const;

export type PlainDType = (typeof PLAIN)[number];
export type DType = (typeof ANY_DTYPE)[number];

const BYTES: Readonly<Record<PlainDType, number>> = {
  float16: 2,
  bfloat16: 2,
  float32: 4,
  float64: 8,
  int8: 1,
  int16: 2,
  int32: 4,
  int64: 8,
  uint8: 1,
  uint16: 2,
  uint32: 4,
  uint64: 8,
  complex64: 8,
  complex128: 16,
  bool: 1,
};

export function bytesPerElement(dtype: PlainDType): number {
  return BYTES[dtype];
}

function memberOf<Member extends DType>(members: readonly Member[]): (dtype: unknown) => dtype is Member {
  const set = new Set<unknown>(members);
  return (dtype): dtype is Member => set.has(dtype);
}

export const isDType = memberOf(ANY_DTYPE);
export const isPlain = memberOf(PLAIN);
export const isFloat = memberOf(FLOAT);
export const isHalf = memberOf(['float16', 'bfloat16']);
export const isInteger = memberOf(INTEGER);
export const isUnsigned = memberOf(UNSIGNED_INTEGER);
export const isComplex = memberOf(COMPLEX);
export const isInexact = memberOf(INEXACT);

/** The dtype of a complex number's parts. Any other dtype is its own. */
export function realDType<Given extends DType>(dtype: Given): Given | 'float32' | 'float64' {
  if (dtype === 'complex64') return 'float32';
  return dtype === 'complex128' ? 'float64' : dtype;
}

export function complexDType(dtype: DType): 'complex64' | 'complex128' {
  return dtype === 'float64' || dtype === 'complex128' ? 'complex128' : 'complex64';
}

/** The least and greatest value of an integer dtype. */
export function integerRange(dtype: (typeof INTEGER)[number]): readonly [bigint, bigint] {
  const bits = BigInt(8 * BYTES[dtype]);
  return isUnsigned(dtype) ? [0n, (1n << bits) - 1n] : [-(1n << (bits - 1n)), (1n << (bits - 1n)) - 1n];
}

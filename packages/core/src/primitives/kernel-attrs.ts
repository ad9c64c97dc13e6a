import type { Shape } from '../tensor/shape.ts';
import type { Reduction } from './scalar-functions.ts';

export type NoAttrs = Readonly<Record<string, never>>;

/** One entry for each of 1 to 3 spatial dimensions. Images are `[batch, ...spatial, channels]`. */
export interface WindowPlacement {
  readonly strides: readonly number[];
  readonly padBefore: readonly number[];
  readonly padAfter: readonly number[];
}

/** Filters are `[...window, inputChannels / groups, outputChannels]`. */
export interface ConvolutionAttrs extends WindowPlacement {
  readonly dilations: readonly number[];
  readonly groups: number;
}

/**
 * Work on a float32 product as it is stored: `min(max(sum * scale + shift + addend, least), most)`. Those of the three
 * that are flagged follow the factors as dense vectors: the addend for the whole result, the others for its last axis.
 * Only the compiler adds these, and only for a backend with the extra 'epilogues'.
 */
export interface EpilogueAttrs {
  readonly scaled: boolean;
  readonly shifted: boolean;
  readonly added: boolean;
  readonly least: number;
  readonly most: number;
}

/**
 * Marks a product that multiplies in bfloat16 and sums in float32. Its first operand is bfloat16. Its second may be
 * float32, and is then rounded. Its result, and an epilogue's operands, may be either, and an epilogue has no bounds.
 * Only the compiler adds this, and only for a backend with the extra 'bfloat16'.
 */
export interface NarrowAttrs {
  readonly narrow: true;
}

/** Padding never wins a maximum and does not count in an average. */
export interface PoolAttrs extends WindowPlacement {
  readonly window: readonly number[];
}

/**
 * The primitives that run as a kernel of their own, with their attrs. Operands are dense and row-major unless noted.
 * Indices are int32 or int64. A kernel that computes never sees a half type, which is widened to float32 around it;
 * one that only moves elements takes every plain dtype.
 */
export interface KernelAttrs {
  /** `[...batch, m, k]` by `[...batch, k, n]`. Operands may have any strides, so transposes and broadcasts are free. */
  matmul: NoAttrs;
  /** (input, filter), in float32 or float64, as are its gradients. */
  convolution: ConvolutionAttrs;
  /** (outputGradient, filter) */
  convolutionInputGradient: ConvolutionAttrs & { readonly inputShape: Shape };
  /** (input, outputGradient) */
  convolutionFilterGradient: ConvolutionAttrs & { readonly filterShape: Shape };
  /** (input), in float32 or float64. */
  averagePool: PoolAttrs;
  /** (outputGradient) */
  averagePoolGradient: PoolAttrs & { readonly inputShape: Shape };
  /** (input), in float32, float64, int32 or int64. A window's winner is its first NaN, or else its first maximum. */
  maxPool: PoolAttrs;
  /** (input, outputGradient): adds each gradient at its window's winner. */
  maxPoolGradient: PoolAttrs;
  /** (input, values): picks from `values`, which has the input's shape and any dtype, at each window's winner. */
  maxPoolSelect: PoolAttrs;
  /** (input, scalar): puts the scalar around the input, and `interior` times between its elements. None is negative. */
  pad: { readonly before: readonly number[]; readonly after: readonly number[]; readonly interior: readonly number[] };
  concat: { readonly axis: number };
  /** `[batch, outer, n, inner]` at indices `[batch, m]` gives `[batch, outer, m, inner]`. Checks the indices. */
  gather: NoAttrs;
  /**
   * (base `[batch, outer, n, inner]`, indices `[batch, m]`, updates `[batch, outer, m, inner]`), applied in order.
   * Checks all indices before it writes. The result may share the base's memory.
   */
  scatter: { readonly combine: Reduction | 'replace'; readonly skipNegative: boolean };
  /**
   * (source `[n, inner]`, starts int64 `[r]`, advances bool `[r]`, splits int64 `[r + 1]`) gives `[count, inner]`. Its
   * rows from `splits[j]` up to `splits[j + 1]` are the source's from `starts[j]` on, or copies of that one row if run
   * `j` does not advance. Checks the splits, and each run that is not empty.
   */
  gatherRuns: { readonly count: number };
  /** (bool tensor): the int64 coordinates `[count, rank]` of its true elements, in order. Checks their number. */
  nonzero: { readonly count: number };
  /**
   * (rows `[k]`, columns `[k]`, weights `[k]`, dense `[outer, n, inner]`) gives `[outer, height, inner]`: the product of
   * a sparse matrix with each slice, in float32 or float64. Entries come in any order. Checks the indices.
   */
  sparseMatmul: { readonly height: number };
  /** Running totals along the middle axis of `[outer, n, inner]`. */
  scan: { readonly combine: Reduction | 'logSumExp'; readonly reverse: boolean; readonly exclusive: boolean };
  /** The int64 position of the first extreme (or first NaN) along the middle axis of `[outer, n, inner]`, n > 0. */
  argExtreme: { readonly kind: 'max' | 'min' };
  /** The first `count` values of each row of `[rows, n]` once stably sorted, and their int32 positions. NaN is greatest. */
  sort: { readonly descending: boolean; readonly count: number };
  /** (sorted `[rows, n]`, values `[rows, m]`): the int32 position at which each value would be inserted. */
  searchSorted: { readonly side: 'left' | 'right' };
  /**
   * (key uint32 `[2]`, counter uint32 `[4]`): `count` uint32 of Philox-4x32-10, lowest word first. Block `i` of four
   * comes from `counter + offset + i * stride`.
   */
  philox: { readonly count: number; readonly offset: number; readonly stride: number };
  /**
   * The lower factor, from the lower triangle, or NaN where that is not positive definite. This and the next six take
   * real or complex matrices `[batch, m, n]` with any strides.
   */
  cholesky: NoAttrs;
  /** The packed factors, the int32 row permutation `[batch, n]`, and its sign `[batch, 1]`. A pivot may be zero. */
  lu: NoAttrs;
  /** Q and R. */
  qr: { readonly full: boolean };
  /** For m >= n: the real singular values, descending, then U and V if asked for. All are NaN unless it is finite. */
  svd: { readonly vectors: 'none' | 'thin' | 'full' };
  /** From the lower triangle: the real eigenvalues, ascending, then the vectors. All are NaN unless it is finite. */
  eigh: { readonly vectors: boolean };
  /** What the Schur form of a complex128 matrix gives. Eigenvectors come after their values. */
  schur: { readonly result: 'eigenvalues' | 'eigenvectors' | 'squareRoot' };
  /** (matrix, rhs). A tridiagonal matrix is `[batch, 3, n]`, superdiagonal first, and gives NaN if it is singular. */
  structuredSolve: {
    readonly structure: 'lower' | 'upper' | 'tridiagonal';
    readonly unitDiagonal: boolean;
    readonly perturbSingular: boolean;
  };
  /**
   * The Fourier transform along the middle axis of `[outer, length, inner]`. An inverse one divides by `length`. With
   * `real`, `inner` is 1, the signal is real, and its spectrum has `floor(length / 2) + 1` bins.
   */
  fft: { readonly real: boolean; readonly inverse: boolean; readonly length: number };
  /**
   * (bytes uint8 `[size]`, starts int32 `[n]`, ends int32 `[n]`, settings uint64 `[3]`): the uint64 hash of each range
   * of bytes, modulo the first setting unless that is 0. The other two are SipHash's key. Checks the ranges.
   */
  hashStrings: { readonly algorithm: 'fingerprint64' | 'sipHash' };
  /**
   * Only for a backend with the extra 'attention'. (query `[b, q, h, d]`, key `[b, k, h, d]`, value `[b, k, h, e]`, and
   * perhaps a bool mask `[b, h, q, k]`) gives `[b, q, h, e]`, in float32. Operands may have any strides, and none is empty.
   */
  attention: { readonly scale: number; readonly causal: boolean };
  /** (outputGradient, and then the same): the gradients of the query, the key and the value. */
  attentionGradient: KernelAttrs['attention'];
  /**
   * Only for a backend with the extra 'trees', as is the next. (bins uint8 `[n, f]`, gradients and hessians float32
   * `[n, 2]`, the rows to use bool `[n]`, widths int32 `[f]`) gives the nodes of a tree, and the float64 value and gain
   * of each. A width counts a feature's bins, of which the first is for missing values, and is negated for categories.
   */
  growTree: Readonly<Record<'maxLeaves' | 'maxDepth' | 'minSamplesLeaf' | 'l1' | 'l2', number>>;
  /**
   * (bins uint8 `[n, f]`, nodes int32 `[m, 10]`, values float64 `[m]`, roots int32 `[rounds, k]`) gives `[n, k]`: the sums
   * of the leaves that each row reaches. A node is a feature, a left child, which the right one follows, and a bit for
   * each bin that goes left. A leaf sends all to itself. Checks the nodes.
   */
  walkTrees: NoAttrs;
  /** (bool tensor): InvalidArgument with `message` unless every element is true. It has no result. */
  check: { readonly message: string };
}

export type KernelName = keyof KernelAttrs;

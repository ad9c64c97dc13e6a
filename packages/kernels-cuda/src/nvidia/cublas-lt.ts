// Matrix products. cuBLASLt is column-major, so it is asked for the transpose of ours: B' A'.
import { bytesPerElement, type PlainDType } from '@tensorloom/core';
import { laneDType } from '../program/c-types.ts';
import { ALIGNMENT, type Issue, type Location, type Preparation } from '../program/program.ts';
import { dataTypeOf, int64s, isDouble, scalarFor } from './data-types.ts';
import { CUBLAS_LT, ENUMS, STRUCTS } from './declarations.ts';

/** What NVIDIA recommends for Hopper. */
const MAX_WORKSPACE_BYTES = 32 << 20;
const CHOICE = STRUCTS.cublasLtMatmulHeuristicResult_t;

export interface Factor {
  readonly at: Location;
  readonly rows: number;
  readonly columns: number;
  readonly rowStride: number;
  readonly columnStride: number;
  readonly batchStride: number;
}

/** `a b + shift + addend`. The last two have the dtype of the result, which is dense. */
export interface Product {
  readonly a: Factor;
  readonly b: Factor;
  readonly batches: number;
  readonly dtype: PlainDType;
  readonly result: Location;
  readonly resultDType: PlainDType;
  readonly shift?: Location;
  readonly addend?: Location;
}

interface Layout {
  /** What turns the column-major matrix in memory into the factor's transpose. */
  readonly operation: number;
  readonly height: number;
  readonly width: number;
  readonly leading: number;
}

/** Nothing unless the rows or the columns are contiguous, and do not overlap. */
export function layoutOf({ rows, columns, rowStride, columnStride }: Factor): Layout | undefined {
  const lines = (
    operation: number,
    height: number,
    step: number,
    width: number,
    stride: number,
  ): Layout | undefined => {
    const leading = width === 1 ? height : stride;
    return (height === 1 || step === 1) && leading >= height ? { operation, height, width, leading } : undefined;
  };
  return (
    lines(ENUMS.CUBLAS_OP_N, columns, columnStride, rows, rowStride) ??
    lines(ENUMS.CUBLAS_OP_T, rows, rowStride, columns, columnStride)
  );
}

function alignmentOf(factor: Factor, dtype: PlainDType, batches: number): number {
  const strides = [(layoutOf(factor) as Layout).leading, batches > 1 ? factor.batchStride : 0];
  const jumps = [factor.at.offset, ...strides.map((stride) => stride * bytesPerElement(dtype))];
  let alignment = ALIGNMENT;
  while (jumps.some((jump) => jump % alignment !== 0)) alignment /= 2;
  return alignment;
}

export function prepareProduct({ gpu, defer }: Preparation, product: Product): Issue | undefined {
  const { a, b, batches, dtype, result, resultDType, shift, addend } = product;
  const lt = gpu.library(CUBLAS_LT);
  const handle = gpu.handle(CUBLAS_LT, () => lt.get('cublasLtCreate'));

  const describe = (factor: Factor, elements: PlainDType): number => {
    const { height, width, leading } = layoutOf(factor) as Layout;
    const layout = lt.get('cublasLtMatrixLayoutCreate', dataTypeOf(elements), height, width, leading);
    defer(() => lt.call('cublasLtMatrixLayoutDestroy', layout));
    if (batches === 1) return layout;
    lt.call(
      'cublasLtMatrixLayoutSetAttribute',
      layout,
      ENUMS.CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
      Int32Array.of(batches),
      4,
    );
    lt.call(
      'cublasLtMatrixLayoutSetAttribute',
      layout,
      ENUMS.CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET,
      int64s(factor.batchStride),
      8,
    );
    return layout;
  };
  const sums: Factor = {
    at: result,
    rows: a.rows,
    columns: b.columns,
    rowStride: b.columns,
    columnStride: 1,
    batchStride: a.rows * b.columns,
  };
  const [first, second, third] = [describe(b, dtype), describe(a, dtype), describe(sums, resultDType)];

  // This compute type never rounds float32 to TF32, and sends half types to the tensor cores.
  const compute = isDouble(dtype) ? ENUMS.CUBLAS_COMPUTE_64F : ENUMS.CUBLAS_COMPUTE_32F;
  const operation = lt.get('cublasLtMatmulDescCreate', compute, dataTypeOf(laneDType(dtype)));
  defer(() => lt.call('cublasLtMatmulDescDestroy', operation));
  const set = (attribute: number, value: NodeJS.TypedArray): void =>
    lt.call('cublasLtMatmulDescSetAttribute', operation, attribute, value, value.byteLength);
  set(ENUMS.CUBLASLT_MATMUL_DESC_TRANSA, Int32Array.of((layoutOf(b) as Layout).operation));
  set(ENUMS.CUBLASLT_MATMUL_DESC_TRANSB, Int32Array.of((layoutOf(a) as Layout).operation));
  if (shift !== undefined) {
    set(ENUMS.CUBLASLT_MATMUL_DESC_EPILOGUE, Uint32Array.of(ENUMS.CUBLASLT_EPILOGUE_BIAS));
    // The heuristic may look at this pointer's alignment, and each run sets the real one.
    set(ENUMS.CUBLASLT_MATMUL_DESC_BIAS_POINTER, int64s(ALIGNMENT + shift.offset));
  }

  const preference = lt.get('cublasLtMatmulPreferenceCreate');
  defer(() => lt.call('cublasLtMatmulPreferenceDestroy', preference));
  const prefer = (attribute: number, value: NodeJS.TypedArray): void =>
    lt.call('cublasLtMatmulPreferenceSetAttribute', preference, attribute, value, value.byteLength);
  prefer(ENUMS.CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, int64s(Math.min(MAX_WORKSPACE_BYTES, gpu.libraryBudget)));
  prefer(
    ENUMS.CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
    Uint32Array.of(ENUMS.CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE),
  );
  prefer(ENUMS.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, Uint32Array.of(alignmentOf(b, dtype, batches)));
  prefer(ENUMS.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, Uint32Array.of(alignmentOf(a, dtype, batches)));
  prefer(
    ENUMS.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES,
    Uint32Array.of(alignmentOf({ ...sums, at: addend ?? result }, resultDType, batches)),
  );
  prefer(ENUMS.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, Uint32Array.of(alignmentOf(sums, resultDType, batches)));

  const [choice, found] = [new Uint8Array(CHOICE.size), new Int32Array(1)];
  const status = lt.attempt(
    'cublasLtMatmulAlgoGetHeuristic',
    handle,
    operation,
    first,
    second,
    third,
    third,
    preference,
    1,
    choice,
    found,
  );
  const fields = new DataView(choice.buffer);
  if (status !== 0 || found[0] === 0 || fields.getInt32(CHOICE.offsets.state, true) !== 0) return undefined;
  const algorithm = choice.subarray(CHOICE.offsets.algo);
  const bytes = Number(fields.getBigUint64(CHOICE.offsets.workspaceSize, true));
  const [alpha, beta] = [scalarFor(dtype, 1), scalarFor(dtype, addend === undefined ? 0 : 1)];

  return (slots) => {
    if (shift !== undefined) set(ENUMS.CUBLASLT_MATMUL_DESC_BIAS_POINTER, int64s(shift.addressIn(slots)));
    const factors = [b.at.addressIn(slots), first, a.at.addressIn(slots), second];
    const terms = [(addend ?? result).addressIn(slots), third, result.addressIn(slots), third];
    const workspace = gpu.libraryWorkspace.reserve(bytes);
    lt.call(
      'cublasLtMatmul',
      handle,
      operation,
      alpha,
      ...factors,
      beta,
      ...terms,
      algorithm,
      workspace,
      bytes,
      gpu.stream,
    );
  };
}

import { ANY_DTYPE, FLOAT, checked, oneOf, type DType } from '@tensorloom/core';

const MIXED = { mixed_float16: 'float16', mixed_bfloat16: 'bfloat16' } as const;

/** A dtype for both weights and arithmetic, or a mix: float32 weights, and arithmetic in a half type. */
export type Policy = DType | keyof typeof MIXED;

let current: Policy = 'float32';

/** The policy of layers that are made from now on without a `dtype`. */
export function setGlobalPolicy(policy: Policy): void {
  current = checked('setGlobalPolicy', 'the policy', policy, oneOf(...FLOAT, ...Object.keys(MIXED)));
}

export function globalPolicy(): Policy {
  return current;
}

export function dtypesOf(op: string, policy: Policy): { compute: DType; variable: DType } {
  checked(op, 'dtype', policy, oneOf(...ANY_DTYPE, ...Object.keys(MIXED)));
  if (policy === 'mixed_float16' || policy === 'mixed_bfloat16') return { compute: MIXED[policy], variable: 'float32' };
  return { compute: policy, variable: policy };
}

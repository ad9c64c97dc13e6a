// A family's barrel holds ops, under TensorFlow's capitalised names, and public functions. This sorts them out.
import { AssignAddVariableOp, AssignSubVariableOp, AssignVariableOp, ReadVariableOp } from '@tensorloom/core';
import * as arrayFamily from './array/index.ts';
import * as bitwiseFamily from './bitwise/index.ts';
import * as debuggingFamily from './debugging/index.ts';
import * as linalgFamily from './linalg/index.ts';
import * as mathFamily from './math/index.ts';
import * as nnFamily from './nn/index.ts';
import * as quantizationFamily from './quantization/index.ts';
import * as randomFamily from './random/index.ts';

interface IsOp {
  readonly op: unknown;
}

export type OpsOf<Family> = {
  readonly [Name in keyof Family as Family[Name] extends IsOp ? Name : never]: Family[Name];
};

export type FunctionsOf<Family> = {
  readonly [Name in keyof Family as Family[Name] extends IsOp ? never : Name]: Family[Name];
};

function pick(family: object, ops: boolean): object {
  return Object.fromEntries(Object.entries(family).filter(([, member]) => 'op' in member === ops));
}

const opsOf = <Family extends object>(family: Family): OpsOf<Family> => pick(family, true) as OpsOf<Family>;

const functionsOf = <Family extends object>(family: Family): FunctionsOf<Family> =>
  pick(family, false) as FunctionsOf<Family>;

const variableOps = { AssignAddVariableOp, AssignSubVariableOp, AssignVariableOp, ReadVariableOp };

/** Every op, called with the input and attr names of its TensorFlow OpDef. */
export const rawOps: typeof variableOps &
  OpsOf<typeof arrayFamily> &
  OpsOf<typeof bitwiseFamily> &
  OpsOf<typeof debuggingFamily> &
  OpsOf<typeof linalgFamily> &
  OpsOf<typeof mathFamily> &
  OpsOf<typeof nnFamily> &
  OpsOf<typeof quantizationFamily> &
  OpsOf<typeof randomFamily> = {
  ...variableOps,
  ...opsOf(arrayFamily),
  ...opsOf(bitwiseFamily),
  ...opsOf(debuggingFamily),
  ...opsOf(linalgFamily),
  ...opsOf(mathFamily),
  ...opsOf(nnFamily),
  ...opsOf(quantizationFamily),
  ...opsOf(randomFamily),
};

const { softplus, softmax, logSoftmax, softsign } = nnFamily;
const { sigmoid, tanh, l2Normalize, topK } = mathFamily;
const { depthToSpace, spaceToDepth } = arrayFamily;

export const bitwise: FunctionsOf<typeof bitwiseFamily> = functionsOf(bitwiseFamily);
export const debugging: FunctionsOf<typeof debuggingFamily> = functionsOf(debuggingFamily);
export const linalg: FunctionsOf<typeof linalgFamily> = functionsOf(linalgFamily);
export const math: FunctionsOf<typeof mathFamily> &
  Pick<typeof nnFamily, 'softplus' | 'softmax' | 'logSoftmax' | 'softsign'> = {
  ...functionsOf(mathFamily),
  ...{ softplus, softmax, logSoftmax, softsign },
};
export const nn: FunctionsOf<typeof nnFamily> &
  Pick<typeof mathFamily, 'sigmoid' | 'tanh' | 'l2Normalize' | 'topK'> &
  Pick<typeof arrayFamily, 'depthToSpace' | 'spaceToDepth'> = {
  ...functionsOf(nnFamily),
  ...{ sigmoid, tanh, l2Normalize, topK, depthToSpace, spaceToDepth },
};
export const quantization: FunctionsOf<typeof quantizationFamily> = functionsOf(quantizationFamily);
export const random: FunctionsOf<typeof randomFamily> = functionsOf(randomFamily);

// A family's barrel holds ops, under TensorFlow's capitalised names, and public functions. This sorts them out.
import * as arrayFamily from './array/index.ts';
import * as audioFamily from './audio/index.ts';
import * as bitwiseFamily from './bitwise/index.ts';
import * as controlFamily from './control/index.ts';
import * as debuggingFamily from './debugging/index.ts';
import * as imageFamily from './image/index.ts';
import * as ioFamily from './io/index.ts';
import * as linalgFamily from './linalg/index.ts';
import * as lookupFamily from './lookup/index.ts';
import * as mathFamily from './math/index.ts';
import * as nnFamily from './nn/index.ts';
import * as quantizationFamily from './quantization/index.ts';
import * as raggedFamily from './ragged/index.ts';
import * as randomFamily from './random/index.ts';
import * as sparseFamily from './sparse/index.ts';
import * as signalFamily from './signal/index.ts';
import * as stringsFamily from './strings/index.ts';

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

/** Every op, called with the input and attr names of its TensorFlow OpDef. */
export const rawOps: OpsOf<typeof controlFamily> &
  OpsOf<typeof arrayFamily> &
  OpsOf<typeof audioFamily> &
  OpsOf<typeof bitwiseFamily> &
  OpsOf<typeof debuggingFamily> &
  OpsOf<typeof imageFamily> &
  OpsOf<typeof ioFamily> &
  OpsOf<typeof linalgFamily> &
  OpsOf<typeof lookupFamily> &
  OpsOf<typeof mathFamily> &
  OpsOf<typeof nnFamily> &
  OpsOf<typeof quantizationFamily> &
  OpsOf<typeof raggedFamily> &
  OpsOf<typeof sparseFamily> &
  OpsOf<typeof randomFamily> &
  OpsOf<typeof signalFamily> &
  OpsOf<typeof stringsFamily> = {
  ...opsOf(controlFamily),
  ...opsOf(arrayFamily),
  ...opsOf(audioFamily),
  ...opsOf(bitwiseFamily),
  ...opsOf(debuggingFamily),
  ...opsOf(imageFamily),
  ...opsOf(ioFamily),
  ...opsOf(linalgFamily),
  ...opsOf(lookupFamily),
  ...opsOf(mathFamily),
  ...opsOf(nnFamily),
  ...opsOf(quantizationFamily),
  ...opsOf(raggedFamily),
  ...opsOf(sparseFamily),
  ...opsOf(randomFamily),
  ...opsOf(signalFamily),
  ...opsOf(stringsFamily),
};

const { softplus, softmax, logSoftmax, softsign } = nnFamily;
const { sigmoid, tanh, l2Normalize, topK } = mathFamily;
const { depthToSpace, spaceToDepth } = arrayFamily;

export const audio: FunctionsOf<typeof audioFamily> = functionsOf(audioFamily);
export const bitwise: FunctionsOf<typeof bitwiseFamily> = functionsOf(bitwiseFamily);
export const debugging: FunctionsOf<typeof debuggingFamily> = functionsOf(debuggingFamily);
export const image: FunctionsOf<typeof imageFamily> = functionsOf(imageFamily);
export const io: FunctionsOf<typeof ioFamily> = functionsOf(ioFamily);
export const linalg: FunctionsOf<typeof linalgFamily> = functionsOf(linalgFamily);
export const lookup: FunctionsOf<typeof lookupFamily> = functionsOf(lookupFamily);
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
export const ragged: FunctionsOf<typeof raggedFamily> = functionsOf(raggedFamily);
export const sparse: FunctionsOf<typeof sparseFamily> = functionsOf(sparseFamily);
export const random: FunctionsOf<typeof randomFamily> = functionsOf(randomFamily);
export const signal: FunctionsOf<typeof signalFamily> = functionsOf(signalFamily);
export const strings: FunctionsOf<typeof stringsFamily> = functionsOf(stringsFamily);

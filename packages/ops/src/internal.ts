// What the other packages build on, and users do not see.
import './index.ts';

export * as primitives from './base/primitives.ts';
export * as closures from './control/closures.ts';
export * as tensorProto from './io/tensor-proto.ts';
export { asOnePlan } from './base/one-plan.ts';
export { Table } from './lookup/table.ts';
export { bucketsOf as hashStrings } from './strings/buckets.ts';
export { attentionGradients } from './nn/attention.ts';

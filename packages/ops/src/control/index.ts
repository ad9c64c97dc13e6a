import { callableOf, constOp, noOp, placeholderOp, placeholderWithDefaultOp } from '@tensorloom/core';

export { AssignAddVariableOp, AssignSubVariableOp, AssignVariableOp, ReadVariableOp } from '@tensorloom/core';
export { DestroyResourceOp, VarHandleOp, VarIsInitializedOp, VariableShape } from '@tensorloom/core';
export { Case, If, StatelessCase, StatelessIf, StatelessWhile, While } from '@tensorloom/core';
export { PartitionedCall, StatefulPartitionedCall } from '@tensorloom/core';
export * from './effects.ts';
export * from './list-ops.ts';

export const Const = callableOf(constOp);
export const NoOp = callableOf(noOp);
export const Placeholder = callableOf(placeholderOp);
export const PlaceholderWithDefault = callableOf(placeholderWithDefaultOp);

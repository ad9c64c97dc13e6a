import { Tensor, Variable, compatibleShapes, describeValue, formatType, invalidArgument } from '@tensorloom/core';

export type Gradients = readonly (Tensor | null)[];

/** Refuses gradients that do not belong to the variables at their positions. */
export function checkPairs(op: string, gradients: Gradients, variables: readonly Variable[]): void {
  const refuse = (reason: string): never => {
    throw invalidArgument(reason, op);
  };
  const count = (list: unknown): string => (Array.isArray(list) ? String(list.length) : describeValue(list));
  if (!Array.isArray(gradients) || !Array.isArray(variables) || gradients.length !== variables.length) {
    refuse(`gradients and variables must be lists of one length, got ${count(gradients)} and ${count(variables)}.`);
  }
  variables.forEach((variable: unknown, index) => {
    if (!(variable instanceof Variable)) return refuse(`each variable must be one, got ${describeValue(variable)}.`);
    const gradient: unknown = gradients[index];
    if (gradient === null) return;
    const rule = `the gradient of '${variable.name}' must be ${formatType(variable.type)} or null`;
    if (!(gradient instanceof Tensor)) return refuse(`${rule}, got ${describeValue(gradient)}.`);
    if (gradient.dtype === variable.dtype && compatibleShapes(gradient.staticShape, variable.staticShape)) return;
    refuse(`${rule}, got ${formatType(gradient.type)}. Keep both lists in one order.`);
  });
  if (gradients.length > 0 && gradients.every((gradient) => gradient === null)) {
    refuse('some variable must have a gradient, got only nulls. Compute the loss from them, inside the tape.');
  }
}

import { Tensor } from '@tensorloom/core';
import * as METHODS from './method-table.ts';

type AsMethod<Fn> = Fn extends (x: never, ...rest: infer Rest) => infer Result ? (...rest: Rest) => Result : never;

export type TensorMethods = { readonly [Name in keyof typeof METHODS]: AsMethod<(typeof METHODS)[Name]> };

declare module '@tensorloom/core' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- merging the methods in is the point
  interface Tensor extends TensorMethods {}
}

for (const [name, fn] of Object.entries<(x: Tensor, ...rest: never[]) => unknown>(METHODS)) {
  function method(this: Tensor, ...rest: never[]): unknown {
    return fn(this, ...rest);
  }
  Object.defineProperty(Tensor.prototype, name, { value: method, writable: true, configurable: true });
}

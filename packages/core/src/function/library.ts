import { TensorloomError, invalidArgument } from '../errors.ts';
import { isOpName } from '../registry/op.ts';
import { GraphFunction } from './graph-function.ts';

/** Functions by name, as a graph or a context holds them. */
export class FunctionLibrary {
  private readonly functions = new Map<string, { readonly given: GraphFunction; readonly fn: GraphFunction }>();

  /** Adding the very same function again changes nothing. Calls of it are differentiated by `gradient`, if given. */
  add(given: GraphFunction, gradient?: GraphFunction): void {
    if (!(given instanceof GraphFunction) || given.details.name === undefined) {
      throw invalidArgument(
        'the function must be a GraphFunction with a name, got another value.',
        'FunctionLibrary.add',
      );
    }
    const earlier = this.functions.get(given.name);
    if (earlier?.given === given && (gradient === undefined || gradient === earlier.fn.details.gradient)) return;
    if (earlier !== undefined || isOpName(given.name)) {
      const reason = `the name must be new among functions and ops, got '${given.name}'.`;
      throw new TensorloomError('AlreadyExists', reason, { op: 'FunctionLibrary.add' });
    }
    const fn = gradient === undefined ? given : new GraphFunction(given, { ...given.details, gradient });
    this.functions.set(given.name, { given, fn });
  }

  has(name: string): boolean {
    return this.functions.has(name);
  }

  get(name: string): GraphFunction {
    const entry = this.functions.get(name);
    if (entry !== undefined) return entry.fn;
    throw new TensorloomError('NotFound', `the function must be one of [${this.names().join(', ')}], got '${name}'.`);
  }

  names(): string[] {
    return [...this.functions.keys()].sort();
  }

  remove(name: string): void {
    this.get(name);
    this.functions.delete(name);
  }
}

import { describeValue, invalidArgument } from '@tensorloom/core';

/** Keras's spelling of a class name: `MaxPooling2D` gives `max_pooling2d`. */
export function snakeCase(name: string): string {
  return name
    .replace(/(.)([A-Z][a-z]+)/g, '$1_$2')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase();
}

/** A function that gives `dense`, then `dense_1`, and so on. */
export function numbering(): (base: string) => string {
  const uses = new Map<string, number>();
  return (base) => {
    const count = uses.get(base) ?? 0;
    uses.set(base, count + 1);
    return count === 0 ? base : `${base}_${count}`;
  };
}

export const uniqueName = numbering();

/** `glorot_uniform`, `glorotUniform` and `GlorotUniform` are one name. */
export function sameName(a: string, b: string): boolean {
  const plain = (name: string): string => name.replaceAll('_', '').toLowerCase();
  return plain(a) === plain(b);
}

/** The entry that a user named. `what` is the option that gave the name, and `op` its owner. */
export function lookUp<Entry>(table: Readonly<Record<string, Entry>>, name: unknown, what: string, op: string): Entry {
  const names = Object.keys(table);
  const found = typeof name === 'string' ? names.find((known) => sameName(known, name)) : undefined;
  if (found !== undefined) return table[found];
  throw invalidArgument(`${what} must be one of ${names.map(snakeCase).join(', ')}, got ${describeValue(name)}.`, op);
}

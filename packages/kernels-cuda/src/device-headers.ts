import { readFileSync, readdirSync } from 'node:fs';

let headers: ReadonlyMap<string, string> | undefined;

/** The CUDA source that generated kernels include, by file name. */
export function deviceHeaders(): ReadonlyMap<string, string> {
  const folder = new URL('../device/', import.meta.url);
  return (headers ??= new Map(
    readdirSync(folder)
      .sort()
      .map((name) => [name, readFileSync(new URL(name, folder), 'utf8')]),
  ));
}

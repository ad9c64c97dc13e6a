import { posix } from 'node:path';
import { attributeTo, invalidArgument } from '../errors.ts';
import { describeValue } from '../tensor/elements.ts';

/** A local path, or a URI whose scheme has a file system. */
export type FilePath = string | URL;

export function pathText(path: FilePath): string {
  if (path instanceof URL) return path.href;
  if (typeof path === 'string' && path !== '') return path;
  throw invalidArgument(`the path must be a string or a URL, got ${describeValue(path)}.`);
}

/** The scheme with its slashes, if there is one, and the rest. */
export function splitScheme(path: string): [prefix: string, rest: string] {
  const prefix = /^[a-z][a-z0-9+.-]*:\/\//i.exec(path)?.[0] ?? '';
  return [prefix, path.slice(prefix.length)];
}

/** Joins names onto a path, keeping its scheme and any query. */
export function join(path: FilePath, ...names: string[]): string {
  const text = path === '' ? '.' : pathText(path);
  const [prefix, rest] = splitScheme(text);
  if (!/^(file|https?):/i.test(prefix)) return prefix + posix.join(rest, ...names);
  const url = new URL(text);
  url.pathname = posix.join(url.pathname, ...names.map((name) => name.split('/').map(encodeURIComponent).join('/')));
  return url.href;
}

/** The folder that a path is in. */
export function dirname(path: FilePath): string {
  return join(path, '..');
}

/** Makes a function of a path check it, and answer for its errors. */
export function onPath<Rest extends unknown[], Result>(
  name: string,
  work: (path: string, ...rest: Rest) => Promise<Result> | Result,
): (path: FilePath, ...rest: Rest) => Promise<Result> {
  return async (path, ...rest) => {
    try {
      return await work(pathText(path), ...rest);
    } catch (error) {
      throw attributeTo(`gfile.${name}`, error);
    }
  };
}

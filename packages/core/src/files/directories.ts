// Directories and trees of them, on whichever file system their paths name.
import { posix } from 'node:path';
import { TensorloomError } from '../errors.ts';
import { operationFor } from './file-system.ts';
import { remove, stat, statIfPresent } from './files.ts';
import { join, onPath, pathText, splitScheme, type FilePath } from './paths.ts';

export const isDirectory = onPath('isDirectory', async (path) => (await statIfPresent(path))?.isDirectory === true);

/** The names in a directory, sorted. */
export const listdir = onPath('listdir', async (path) => (await operationFor(path, 'list')(path)).toSorted());

/** Makes one new directory in one that exists. */
export const mkdir = onPath('mkdir', (path) => operationFor(path, 'makeDirectory')(path));

/** Makes a directory and those above it, unless they are there. */
export const makedirs: (path: FilePath) => Promise<void> = onPath('makedirs', async (path) => {
  if (await isDirectory(path)) return;
  const [prefix, rest] = splitScheme(path);
  if (![rest, '.'].includes(posix.dirname(rest))) await makedirs(prefix + posix.dirname(rest));
  await mkdir(path).catch(async (error: unknown) => {
    // Another caller may have made it meanwhile.
    if (!(await isDirectory(path))) throw error;
  });
});

/** Deletes an empty directory. */
export const rmdir = onPath('rmdir', (path) => operationFor(path, 'deleteDirectory')(path));

/** A recursive delete that left something behind. Its code is that of the first failure. */
export class IncompleteDeleteError extends TensorloomError {
  constructor(
    first: TensorloomError,
    readonly undeletedFiles: number,
    readonly undeletedDirectories: number,
  ) {
    super(first.code, `${first.reason} Left: ${undeletedFiles} files, ${undeletedDirectories} directories.`);
  }
}

/** Deletes a directory with all that is in it, or a file. It deletes a link, and never what that points at. */
export const rmtree = onPath('rmtree', async (root) => {
  const failures: { error: TensorloomError; isFile: boolean }[] = [];
  const deleteTree = async (path: string): Promise<void> => {
    let isFile = false;
    try {
      const entry = await stat(path);
      isFile = !entry.isDirectory || entry.isLink === true;
      if (isFile) return await remove(path);
      for (const name of await listdir(path)) await deleteTree(join(path, name));
      await rmdir(path);
    } catch (error) {
      if (!(error instanceof TensorloomError)) throw error;
      failures.push({ error, isFile });
    }
  };
  // With a slash at its end, a link's path would name its target.
  await deleteTree(root.replace(/(?<=[^/:])\/+$/, ''));
  const files = failures.filter(({ isFile }) => isFile).length;
  if (failures.length > 0) throw new IncompleteDeleteError(failures[0].error, files, failures.length - files);
});

export interface DirectoryListing {
  readonly path: string;
  readonly directories: string[];
  readonly files: string[];
}

/** Each directory of a tree, from the top down. It enters neither links nor what is taken out of `directories`. */
export async function* walk(top: FilePath): AsyncGenerator<DirectoryListing> {
  const path = pathText(top);
  const names = await listdir(path);
  const entries = await Promise.all(names.map((name) => stat(join(path, name))));
  const namesWhere = (wanted: boolean): string[] => names.filter((_, index) => entries[index].isDirectory === wanted);
  const directories = namesWhere(true);
  yield { path, directories, files: namesWhere(false) };
  const links = new Set(names.filter((_, index) => entries[index].isLink));
  for (const name of directories) if (!links.has(name)) yield* walk(join(path, name));
}

const WILDCARD = /[*?[\\]/;

/** The paths that match, sorted. `*`, `?` and `[a-z]` match within one name. */
export const glob = onPath('glob', async (pattern) => {
  const { default: picomatch } = await import('picomatch');
  const [prefix, rest] = splitScheme(pattern);
  const parts = rest.split('/');
  const first = parts.findIndex((part) => WILDCARD.test(part));
  if (first < 0) return (await statIfPresent(pattern)) ? [pattern] : [];
  let paths = [prefix + parts.slice(0, first).join('/') + (first > 0 ? '/' : '')];
  for (const part of parts.slice(first).filter(Boolean)) {
    const literal = part.replace(/[(){}|+@]/g, '\\$&');
    const matches = picomatch(literal, { dot: true, nonegate: true, noglobstar: true, posix: true });
    const inside = async (path: string): Promise<string[]> =>
      (await isDirectory(path || '.'))
        ? (await listdir(path || '.')).filter((name) => matches(name)).map((name) => join(path, name))
        : [];
    paths = (await Promise.all(paths.map(inside))).flat();
  }
  return paths.sort();
});

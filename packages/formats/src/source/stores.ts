// The places that a model's files may be. Names are relative, and `ModelSource` has checked them.
import { sep } from 'node:path';
import { TensorloomError, fileSystemFor, gfile, operationFor, statIfPresent } from '@tensorloom/core';
import type { Budget } from './budget.ts';

/** A file that is read in parts. */
export interface FileParts {
  readonly size: number;
  read(offset: number, length: number): Promise<Uint8Array>;
}

export interface Store {
  /** What a file is called in an error. */
  pathOf(name: string): string;
  /** Undefined if there is no such file. */
  open(name: string): Promise<FileParts | undefined>;
  /** The names in a folder, as far as they can be listed. It is empty for the top, and else ends with a slash. */
  list(inner: string): Promise<string[]>;
}

function partsOf(bytes: Uint8Array): FileParts {
  return { size: bytes.length, read: async (offset, length) => bytes.subarray(offset, offset + length) };
}

export function memoryStore(files: ReadonlyMap<string, Uint8Array>, prefix = ''): Store {
  return {
    pathOf: (name) => prefix + name,
    open: async (name) => (files.has(name) ? partsOf(files.get(name) as Uint8Array) : undefined),
    async list(inner) {
      const within = [...files.keys()].filter((name) => name.startsWith(inner));
      return [...new Set(within.map((name) => name.slice(inner.length).split('/')[0]))];
    },
  };
}

/** Each file is one request, since a server may know nothing of ranges. */
export function remoteStore(folder: string, budget: Budget): Store {
  // A query often holds a secret, such as the signature of a link.
  const pathOf = (name: string): string => gfile.join(folder, name).replace(/[?#].*/s, '');
  const open = async (name: string): Promise<FileParts | undefined> => {
    try {
      const bytes = await operationFor(folder, 'read')(gfile.join(folder, name), budget.left);
      budget.spend(bytes.length, pathOf(name));
      return partsOf(bytes);
    } catch (error) {
      if (error instanceof TensorloomError && error.code === 'NotFound') return undefined;
      throw error;
    }
  };
  return { pathOf, open, list: async () => [] };
}

async function checkInside(folder: string, path: string): Promise<void> {
  const { realPath } = fileSystemFor(folder);
  if (realPath === undefined) return;
  const [root, real] = await Promise.all([realPath(folder), realPath(path)]);
  if (real.startsWith(root.endsWith(sep) ? root : root + sep)) return;
  const reason = `a model's files must be in its folder, got '${path}', which links outside. Copy the file in.`;
  throw new TensorloomError('PermissionDenied', reason);
}

const BLOCK_BYTES = 1 << 22;

/** Reads that are under way together share whole blocks, since a checkpoint has hundreds of small tensors. */
function inBlocks(read: FileParts['read'], size: number): FileParts['read'] {
  const pending = new Map<number, Promise<Uint8Array>>();
  return async (offset, length) => {
    // A pipe or a device has no size, and opening one may never return.
    if (length === 0) return new Uint8Array(0);
    const start = offset - (offset % BLOCK_BYTES);
    const end = Math.min(start + BLOCK_BYTES, size);
    if (offset + length > end || length > BLOCK_BYTES / 16) return read(offset, length);
    if (!pending.has(start))
      pending.set(
        start,
        read(start, end - start).finally(() => pending.delete(start)),
      );
    return ((await pending.get(start)) as Uint8Array).subarray(offset - start, offset - start + length);
  };
}

/** `named` is the file that the caller asked for, which may link anywhere. */
export function folderStore(folder: string, budget: Budget, named?: string): Store {
  const pathOf = (name: string): string => gfile.join(folder, name);
  const open = async (name: string): Promise<FileParts | undefined> => {
    const path = pathOf(name);
    const stat = await statIfPresent(path);
    if (stat === undefined || stat.isDirectory) return undefined;
    if (name !== named) await checkInside(folder, path);
    budget.spend(stat.size, path);
    const readExactly = async (offset: number, length: number): Promise<Uint8Array> => {
      await using file = await gfile.open(path);
      return await file.read(offset, length);
    };
    const read = inBlocks(readExactly, stat.size);
    return { size: stat.size, read };
  };
  const list = async (inner: string): Promise<string[]> =>
    fileSystemFor(folder).list && (await gfile.isDirectory(pathOf(inner))) ? gfile.listdir(pathOf(inner)) : [];
  return { pathOf, open, list };
}

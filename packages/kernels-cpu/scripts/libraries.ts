import { createHash } from 'node:crypto';
import { join } from 'node:path';

/** How to build against one set of third-party libraries. Paths are absolute or relative to the package's folder. */
export interface Libraries {
  hasOneDnn: boolean;
  compileFlags: string[];
  linkFlags: string[];
  /** The shared libraries and licences that go beside the addon. */
  bundledFiles: string[];
}

/** Downloads and object files. Relative, because make cannot take a path with spaces and a checkout may have one. */
export const CACHE = '.cache';

/** A folder in the cache that belongs to exactly these settings. */
export function cacheFolder(name: string, settings: unknown): string {
  const hash = createHash('sha256').update(JSON.stringify(settings)).digest('hex');
  return join(CACHE, `${name}-${hash.slice(0, 8)}`);
}

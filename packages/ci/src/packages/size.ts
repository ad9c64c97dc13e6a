import picomatch from 'picomatch';
import type { SizedFile } from '../files.ts';
import type { Tarball } from './tarball.ts';

/** The status of a command that found something too large. */
export const SIZE_EXIT_CODE = 2;

const LARGEST_NAMED = 5;

export function formatSize(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** A complaint that names the largest parts, if `bytes` is strictly over the limit. */
export function checkSize(subject: string, bytes: number, limit: number, parts: readonly SizedFile[]): string[] {
  if (bytes <= limit) return [];
  const largest = parts.toSorted((a, b) => b.bytes - a.bytes).slice(0, LARGEST_NAMED);
  const lines = largest.map((part) => `${formatSize(part.bytes).padStart(9)}  ${part.path}`);
  return [
    [`${subject} is ${formatSize(bytes)}, over its limit of ${formatSize(limit)}. The largest:`, ...lines].join('\n'),
  ];
}

export function checkTarballSize({ manifest, bytes, files }: Tarball, limits: Record<string, number>): string[] {
  const limit = Object.entries(limits).find(([glob]) => picomatch.isMatch(manifest.name, glob));
  if (limit === undefined) return [`${manifest.name} has no size limit. Add one under packages.sizeLimits.`];
  return checkSize(manifest.name, bytes, limit[1], files);
}

import { readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { posix } from 'node:path';
import { invalidArgument } from '@tensorloom/core';
import type { DeviceOptions } from './addon.ts';

/** The file's text, or nothing where the system has no such file or hides it. */
function readOptional(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** A control group's folder and those above it, whose limits bind it too. */
function lineage(mount: string, group: string): string[] {
  const parent = posix.dirname(group);
  return [posix.join(mount, group), ...(parent === group ? [] : lineage(mount, parent))];
}

/** The CPUs' worth of time that the process's control groups allow, or Infinity. `root` is the file system's. */
export function cpuQuota(root = '/'): number {
  const mount = posix.join(root, 'sys/fs/cgroup');
  const limits = readOptional(posix.join(root, 'proc/self/cgroup'))
    .split('\n')
    .flatMap((line) => {
      const [, controllers, group] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
      if (controllers === '') return lineage(mount, group).map((at) => readOptional(`${at}/cpu.max`).split(' '));
      if (!controllers?.split(',').includes('cpu')) return [];
      return lineage(`${mount}/cpu`, group).map((at) =>
        ['quota', 'period'].map((name) => readOptional(`${at}/cpu.cfs_${name}_us`)),
      );
    });
  return Math.min(...limits.map(([quota, period]) => Number(quota) / Number(period)).filter((cpus) => cpus > 0));
}

export function usableCpus(): number {
  return Math.min(availableParallelism(), Math.ceil(cpuQuota()));
}

/** The most that buffers may take. A sixteenth is left for JavaScript and the rest of the process. */
export function memoryLimit(): number {
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.floor((available / 16) * 15);
}

export function maxInstructionSet(): DeviceOptions['maxInstructionSet'] {
  const cap = process.env.TENSORLOOM_MAX_ISA || undefined;
  if (cap === undefined || cap === 'avx2' || cap === 'baseline') return cap;
  throw invalidArgument(`TENSORLOOM_MAX_ISA must be avx2 or baseline, got ${cap}. Unset it to use all the CPU has.`);
}

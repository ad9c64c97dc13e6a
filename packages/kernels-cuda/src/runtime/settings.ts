import { homedir } from 'node:os';
import { join } from 'node:path';
import { invalidArgument } from '@tensorloom/core';

export interface Settings {
  /** The most bytes that each GPU's allocator may hold. */
  readonly memoryLimit: number;
  readonly cacheFolder: string | undefined;
  readonly graphs: boolean;
  /** Off, each buffer is an allocation of its exact size, whose bounds a memory checker can see. */
  readonly pooling: boolean;
}

type Environment = Readonly<Record<string, string | undefined>>;

const UNIT_BYTES: Readonly<Record<string, number>> = { '': 1, MB: 2 ** 20, GB: 2 ** 30 };

function readLimit(text: string | undefined): number {
  if (!text) return Infinity;
  const [, count, unit] = /^(\d+(?:\.\d+)?)(MB|GB|)$/.exec(text) ?? [];
  if (Number(count) > 0) return Math.floor(Number(count) * UNIT_BYTES[unit]);
  throw invalidArgument(`TENSORLOOM_CUDA_MEMORY must be a size such as 512MB or 8GB, got '${text}'.`);
}

function readSwitch(env: Environment, name: string): boolean {
  const text = env[name] || '1';
  if (text !== '0' && text !== '1') throw invalidArgument(`${name} must be 0 or 1, got '${text}'.`);
  return text === '1';
}

export function readSettings(env: Environment = process.env): Settings {
  const cache =
    env.TENSORLOOM_CUDA_CACHE || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tensorloom', 'cuda');
  return {
    memoryLimit: readLimit(env.TENSORLOOM_CUDA_MEMORY),
    cacheFolder: cache === 'off' ? undefined : cache,
    graphs: readSwitch(env, 'TENSORLOOM_CUDA_GRAPHS'),
    pooling: readSwitch(env, 'TENSORLOOM_CUDA_POOL'),
  };
}

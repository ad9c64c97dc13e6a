import { TensorloomError, invalidArgument } from '../errors.ts';
import type { MemoryCounters } from '../tensor/memory.ts';
import { checkOptions } from '../tensor/options.ts';
import { setHostMemory } from '../tensor/storage.ts';
import type { Backend } from './backend.ts';

const HOST_DEVICE = 'CPU:0';
const PACKAGES: Readonly<Record<string, string | undefined>> = {
  CPU: '@tensorloom/kernels-cpu',
  GPU: '@tensorloom/kernels-cuda',
};

const backends = new Map<string, Backend>();
let defaultBackend: Backend | undefined;
let scopedBackend: Backend | undefined;

/** A kernels package calls this when it is imported. */
export function registerBackend(backend: Backend): void {
  if (backends.has(backend.device)) {
    const reason = `a device may be registered once, got a second '${backend.device}'. Keep one copy of its package.`;
    throw new TensorloomError('AlreadyExists', reason, { op: 'registerBackend' });
  }
  backends.set(backend.device, backend);
  if (backend.device === HOST_DEVICE) setHostMemory(backend);
  if (defaultBackend === undefined || backend.priority > defaultBackend.priority) defaultBackend = backend;
}

/** Takes `CPU`, `cpu:0`, `/device:CPU:0` and the like. */
export function findBackend(name: string): Backend {
  const [, type = name, index = '0'] = /^\/?(?:device:)?([a-z_]+)(?::(\d+))?$/i.exec(name) ?? [];
  const backend = backends.get(`${type.toUpperCase()}:${index}`);
  if (backend !== undefined) return backend;
  const provider = backends.has(`${type.toUpperCase()}:0`) ? undefined : PACKAGES[type.toUpperCase()];
  const remedy = provider === undefined ? '' : ` Install and import ${provider}.`;
  const reason = `the device must be one of [${listDevices().join(', ')}], got '${name}'.${remedy}`;
  throw new TensorloomError('NotFound', reason);
}

export function currentBackend(): Backend {
  return scopedBackend ?? defaultBackend ?? hostBackend();
}

export function hostBackend(): Backend {
  return findBackend(HOST_DEVICE);
}

export function withBackend<Result>(backend: Backend, body: () => Result): Result {
  const outer = scopedBackend;
  scopedBackend = backend;
  try {
    return body();
  } finally {
    scopedBackend = outer;
  }
}

/** Runs `body` with its ops on the named device. */
export function device<Result>(name: string, body: () => Result): Result {
  return withBackend(findBackend(name), body);
}

export function listDevices(): string[] {
  return [...backends.keys()];
}

/** How many threads CPU kernels use. By default, as many as the process may run on. */
export function getThreads(): number {
  return hostBackend().threads?.get() ?? 1;
}

const MAX_THREADS = 1024;

export function setThreads(count: number): void {
  if (!Number.isInteger(count) || count < 1 || count > MAX_THREADS) {
    throw invalidArgument(`the count must be an integer from 1 to ${MAX_THREADS}, got ${count}.`, 'setThreads');
  }
  hostBackend().threads?.set(count);
}

export interface MemoryOptions {
  /** The current device by default. */
  readonly device?: string;
  /** First free every unreachable tensor, which takes a full garbage collection. */
  readonly collect?: boolean;
  /** Start `peakBytes` again after this reading. */
  readonly resetPeak?: boolean;
}

/** A device's memory counters. */
export function memory(given?: MemoryOptions): MemoryCounters {
  const options = checkOptions('memory', given, ['device', 'collect', 'resetPeak']);
  const backend = options.device === undefined ? currentBackend() : findBackend(options.device);
  if (options.collect) backend.collect();
  const counters = backend.counters();
  if (options.resetPeak) backend.resetPeak();
  return counters;
}

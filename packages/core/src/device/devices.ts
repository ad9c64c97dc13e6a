import { TensorloomError, invalidArgument } from '../errors.ts';
import { HOST_DEVICE, type MemoryCounters } from '../tensor/memory.ts';
import { checkOptions } from '../tensor/options.ts';
import { setCurrentMemory } from '../tensor/storage.ts';
import type { Backend } from './backend.ts';
import { matchesDevice, parseDeviceName } from './device-name.ts';

const PACKAGES: Readonly<Record<string, string | undefined>> = {
  CPU: '@tensorloom/kernels-cpu',
  GPU: '@tensorloom/kernels-cuda',
};

const backends = new Map<string, Backend>();
const absences = new Map<string, string>();
let defaultBackend: Backend | undefined;
let scopedBackend: Backend | undefined;

/** A kernels package calls this when it is imported. */
export function registerBackend(backend: Backend): void {
  if (backends.has(backend.device)) {
    const reason = `a device may be registered once, got a second '${backend.device}'. Keep one copy of its package.`;
    throw new TensorloomError('AlreadyExists', reason, { op: 'registerBackend' });
  }
  backends.set(backend.device, backend);
  if (defaultBackend === undefined || backend.priority > defaultBackend.priority) defaultBackend = backend;
  setCurrentMemory(scopedBackend ?? defaultBackend);
}

/** A kernels package calls this if it has no device of its type, so that asking for one gives the reason. */
export function explainMissingDevices(type: string, reason: string): void {
  absences.set(type, reason);
}

/** Adds a device on the same hardware as the named one, and gives its name, such as `CPU:1`. */
export function addLogicalDevice(name = 'CPU'): string {
  const physical = findBackend(name);
  if (physical.createLogical === undefined) {
    const reason = `the device must be one that can be shared, got '${name}'.`;
    throw new TensorloomError('Unimplemented', reason, { op: 'addLogicalDevice' });
  }
  const [type] = physical.device.split(':');
  const logical = physical.createLogical(
    `${type}:${listDevices().filter((each) => each.startsWith(`${type}:`)).length}`,
  );
  registerBackend(logical);
  return logical.device;
}

export interface BackendSearch {
  /** With no match, the type and index are ignored. */
  readonly soft?: boolean;
  /** Further devices to list in the error. */
  readonly others?: readonly string[];
}

/** The device of highest priority that `name` matches. */
export function findBackend(name: string, { soft = false, others = [] }: BackendSearch = {}): Backend {
  const exact = backends.get(name);
  if (exact !== undefined) return exact;
  const request = parseDeviceName(name);
  const ranked = [...backends.values()].sort((a, b) => b.priority - a.priority);
  const found = ranked.find(({ device }) => matchesDevice(request, device));
  if (found !== undefined) return found;
  if (soft && !request.remote && defaultBackend !== undefined) return defaultBackend;
  const absence = absences.get(request.type ?? '');
  if (absence !== undefined) throw new TensorloomError('FailedPrecondition', `'${name}' cannot be used: ${absence}`);
  const provider = backends.has(`${request.type}:0`) ? undefined : PACKAGES[request.type ?? ''];
  const remedy = provider === undefined ? '' : ` Install and import ${provider}.`;
  throw invalidArgument(
    `the device must be one of [${[...listDevices(), ...others].join(', ')}], got '${name}'.${remedy}`,
  );
}

export function currentBackend(): Backend {
  return scopedBackend ?? defaultBackend ?? hostBackend();
}

export function hostBackend(): Backend {
  return findBackend(HOST_DEVICE);
}

export function isBackendInScope(): boolean {
  return scopedBackend !== undefined;
}

export function hasSeveralBackends(): boolean {
  return backends.size > 1;
}

export function withBackend<Result>(backend: Backend, body: () => Result): Result {
  const outer = scopedBackend;
  setCurrentMemory((scopedBackend = backend));
  try {
    return body();
  } finally {
    setCurrentMemory((scopedBackend = outer) ?? defaultBackend);
  }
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

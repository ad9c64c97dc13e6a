import type { CustomDevice } from '../device/custom-device.ts';
import { Executor } from './executor.ts';

export const DEVICE_POLICIES = ['explicit', 'warn', 'silent', 'silentForInt32'] as const;

/** What an op does with an input on another device: refuse it, copy and log, copy, or copy only int32. */
export type DevicePolicy = (typeof DEVICE_POLICIES)[number];

export interface EagerOptions {
  /** A synchronous one by default. */
  executor: Executor;
  /** 'silent' by default. */
  devicePolicy: DevicePolicy;
  /** Whether asking for a device that is not there gives the default one, and not an error. Off by default. */
  softPlacement: boolean;
  /** Whether each op logs its device. Off by default. */
  logPlacement: boolean;
  /** Whether ops on small integer tensors of the CPU stay there, unless a device is asked for. Off by default. */
  pinSmallOps: boolean;
  /** Where placement lines and copy warnings go. Standard error by default. */
  log: (line: string) => void;
}

export interface EagerSettings extends EagerOptions {
  readonly customDevices: Map<string, CustomDevice>;
}

export function defaultSettings(): EagerSettings {
  return {
    executor: new Executor(),
    devicePolicy: 'silent',
    softPlacement: false,
    logPlacement: false,
    pinSmallOps: false,
    log: (line) => process.stderr.write(`${line}\n`),
    customDevices: new Map(),
  };
}

let active = defaultSettings();

export function activeSettings(): EagerSettings {
  return active;
}

export function withSettings<Result>(settings: EagerSettings, body: () => Result): Result {
  const outer = active;
  active = settings;
  try {
    return body();
  } finally {
    active = outer;
  }
}

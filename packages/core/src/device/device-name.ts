import { invalidArgument } from '../errors.ts';
import { describeValue } from '../tensor/elements.ts';

/** What a name, which may be partial, asks for. An absent part matches any device. */
export interface DeviceRequest {
  readonly type?: string;
  readonly index?: number;
  /** It names a job, replica or task other than this process. */
  readonly remote: boolean;
}

const DEVICE_NAME =
  /^(?:\/?job:(?<job>\w+|\*))?(?:\/?replica:(?<replica>\d+|\*))?(?:\/?task:(?<task>\d+|\*))?(?:\/?(?:device:)?(?<type>[a-z_]+|\*)(?::(?<index>\d+|\*))?)?$/i;

/** Takes `CPU`, `cpu:0`, `/device:CPU:*`, `/job:localhost/replica:0/task:0/device:CPU:0` and the like. */
export function parseDeviceName(name: string): DeviceRequest {
  const parts = typeof name === 'string' ? DEVICE_NAME.exec(name)?.groups : undefined;
  if (parts === undefined) throw invalidArgument(`a device's name must be like 'CPU:0', got ${describeValue(name)}.`);
  const [job, replica, task, type, index] = ['job', 'replica', 'task', 'type', 'index'].map((part) =>
    parts[part] === '*' ? undefined : (parts[part] as string | undefined),
  );
  return {
    type: type?.toUpperCase(),
    index: index === undefined ? undefined : Number(index),
    remote: (job ?? 'localhost') !== 'localhost' || Number(replica ?? 0) !== 0 || Number(task ?? 0) !== 0,
  };
}

/** `device` is a full local name, such as `CPU:0`. */
export function matchesDevice({ type, index, remote }: DeviceRequest, device: string): boolean {
  const [ownType, ownIndex] = device.split(':');
  return !remote && (type ?? ownType) === ownType && (index ?? Number(ownIndex)) === Number(ownIndex);
}

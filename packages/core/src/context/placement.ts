// Chooses the device of an eager call, and brings its inputs there.
import type { Backend } from '../device/backend.ts';
import { CustomDeviceTensor, type CustomDevice } from '../device/custom-device.ts';
import { matchesDevice, parseDeviceName } from '../device/device-name.ts';
import { currentBackend, findBackend, hostBackend, isBackendInScope, withBackend } from '../device/devices.ts';
import { attributeTo, invalidArgument } from '../errors.ts';
import { observingConstants } from '../tensor/constant.ts';
import { isPlain } from '../tensor/dtype.ts';
import { EagerTensor, formatType, type Tensor } from '../tensor/tensor.ts';
import { VariableCell, activeComponent } from '../tensor/variable-cell.ts';
import { Scoped, executingEagerly } from './context.ts';
import { activeSettings } from './settings.ts';

export interface PlacedCall {
  readonly name: string;
  readonly inputs: readonly Tensor[];
  /** What a function uses besides its inputs. Absent for an op. */
  readonly captures?: readonly Tensor[];
  readonly stateful?: boolean;
}

const MAX_PINNED_ELEMENTS = 64;
/** The way to copy a tensor on purpose, under any policy. */
const COPYING_OPS = ['Identity', 'IdentityN'];

const scopedCustomDevice = new Scoped<CustomDevice>();

export function withCustomDevice<Result>(custom: CustomDevice | undefined, body: () => Result): Result {
  if (custom?.onConstant === undefined) return scopedCustomDevice.with(custom, body);
  return observingConstants(custom.onConstant.bind(custom), () => scopedCustomDevice.with(custom, body));
}

function resolveDevice(name: string): Backend | CustomDevice {
  const { customDevices, softPlacement } = activeSettings();
  const request = parseDeviceName(name);
  const custom = [...customDevices.values()].find((each) => request.type && matchesDevice(request, each.name));
  if (custom === undefined) return findBackend(name, { soft: softPlacement, others: [...customDevices.keys()] });
  if (executingEagerly()) return custom;
  throw invalidArgument(`a custom device must be entered outside a trace, got '${name}'. Call the function on it.`);
}

/** Runs `body` with its ops and new tensors on the first device that `name`, which may be partial, matches. */
export function device<Result>(name: string, body: () => Result): Result {
  let found: Backend | CustomDevice;
  try {
    found = resolveDevice(name);
  } catch (error) {
    throw attributeTo('device', error);
  }
  return 'execute' in found
    ? withCustomDevice(found, body)
    : withCustomDevice(undefined, () => withBackend(found, body));
}

/** The custom device that holds an input, or else the one in scope. */
export function customDeviceFor({ name, inputs }: PlacedCall): CustomDevice | undefined {
  const owners = [...new Set(inputs.flatMap((input) => (input instanceof CustomDeviceTensor ? [input.owner] : [])))];
  if (owners.length <= 1) return owners[0] ?? scopedCustomDevice.value;
  const got = owners.map((owner) => owner.name).join(' and ');
  throw invalidArgument(`the inputs must be on one custom device at most, got ${got}. Copy them off first.`, name);
}

function isSmallHostInteger(tensor: Tensor): boolean {
  const isInteger = tensor.dtype === 'int32' || tensor.dtype === 'int64';
  return isInteger && tensor.size <= MAX_PINNED_ELEMENTS && tensor.device === hostBackend().device;
}

export function chooseBackend({ name, inputs, captures, stateful }: PlacedCall): Backend {
  // A component of a parallel device has a copy of its own of every variable.
  for (const input of activeComponent() === undefined ? [...inputs, ...(captures ?? [])] : []) {
    const cell = input.dtype === 'resource' ? VariableCell.behind(input) : undefined;
    if (cell?.hasValue) return findBackend(cell.current.device);
  }
  const mayPin = activeSettings().pinSmallOps && !isBackendInScope() && !captures && !stateful && !/Random/.test(name);
  return mayPin && inputs.length > 0 && inputs.every(isSmallHostInteger) ? hostBackend() : currentBackend();
}

/** Each input as it is, or a copy on `backend` where the policy allows one. */
export function bringInputs({ name, inputs }: PlacedCall, backend: Backend): Tensor[] {
  const { devicePolicy, log } = activeSettings();
  return inputs.map((input, index) => {
    // Strings, resources and variants stay in JavaScript, where every device can use them.
    if (!(input instanceof EagerTensor) || !isPlain(input.dtype) || input.device === backend.device) return input;
    const got = `${formatType(input.type)} on ${input.device}`;
    const policy = COPYING_OPS.includes(name) ? 'silent' : devicePolicy;
    if (policy === 'explicit' || (policy === 'silentForInt32' && input.dtype !== 'int32')) {
      const rule = `input ${index} must be on ${backend.device} under the '${policy}' policy`;
      throw invalidArgument(`${rule}, got ${got}. Copy it with tf.identity in that device's scope.`, name);
    }
    if (policy === 'warn') log(`${name}: copying input ${index}, ${got}, to ${backend.device}`);
    return new EagerTensor(input.dtype, input.shape, input.storage.copyTo(backend));
  });
}

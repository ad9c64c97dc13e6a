// The longer way for an eager call, taken when there are devices to choose from, a queue or a profile.
import type { CustomDevice, DeviceCall } from '../device/custom-device.ts';
import { hasSeveralBackends, withBackend } from '../device/devices.ts';
import { attributeTo } from '../errors.ts';
import { readVariableOp } from '../primitives/variable-ops.ts';
import { activeRecording } from '../profiler/recording.ts';
import { NO_ATTRS, type Attrs } from '../registry/attrs.ts';
import type { Op } from '../registry/op.ts';
import { keepingTemporaries, type Tensor } from '../tensor/tensor.ts';
import { withoutRecording } from './context.ts';
import { bringInputs, chooseBackend, customDeviceFor, withCustomDevice, type PlacedCall } from './placement.ts';
import { activeSettings } from './settings.ts';

export interface SupervisedCall extends PlacedCall {
  readonly attrs?: Attrs;
  readonly runInLockstep?: DeviceCall['runInLockstep'];
}

type Run<Result = Tensor[]> = (inputs: readonly Tensor[]) => Result;

/** What a call does inside is placed with it. */
let insideCall = false;

export function isSupervised(): boolean {
  const { executor, logPlacement, customDevices } = activeSettings();
  return (
    hasSeveralBackends() || executor.async || logPlacement || customDevices.size > 0 || activeRecording() !== undefined
  );
}

/** Runs a call on the device that the placement rules choose, with its inputs brought there. */
export function runPlaced<Result>(call: PlacedCall, run: Run<Result>): Result {
  if (insideCall) return run(call.inputs);
  const { executor, logPlacement, log } = activeSettings();
  executor.check();
  const backend = chooseBackend(call);
  const inputs = bringInputs(call, backend);
  if (logPlacement) log(`Executing ${call.name} on ${backend.device}`);
  insideCall = true;
  try {
    return withBackend(backend, () => run(inputs));
  } finally {
    insideCall = false;
    inputs.forEach((input, index) => input !== call.inputs[index] && input.dispose());
  }
}

function runOnCustomDevice(custom: CustomDevice, call: SupervisedCall, run: Run): Tensor[] {
  const { name, inputs, attrs = NO_ATTRS, runInLockstep } = call;
  const { logPlacement, log } = activeSettings();
  if (logPlacement) log(`Executing ${name} on ${custom.name}`);
  const again: Run = (others) => supervise({ ...call, inputs: others }, run);
  const execute = (): Tensor[] => custom.execute({ name, inputs, attrs, run: again, runInLockstep });
  try {
    return withCustomDevice(undefined, () => withoutRecording(() => keepingTemporaries(execute)));
  } catch (error) {
    throw attributeTo(name, error);
  }
}

/** As `runPlaced`, unless the call is for a custom device. */
export function supervise(call: SupervisedCall, run: Run): Tensor[] {
  const custom = insideCall ? undefined : customDeviceFor(call);
  return custom === undefined ? runPlaced(call, run) : runOnCustomDevice(custom, call, run);
}

/** Runs an op in its turn, and shows it to the profiler. */
export function observeOp<Outputs extends Tensor[]>(op: Op, run: () => Outputs): Outputs {
  // An effect in JavaScript must follow the queued ops, and must not happen if one of them failed.
  if (op.host !== undefined && op.stateful && op !== readVariableOp) activeSettings().executor.wait();
  return activeRecording()?.timeOp(op.name, run) ?? run();
}

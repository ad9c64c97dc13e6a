import type { CustomDevice } from '../device/custom-device.ts';
import { listDevices } from '../device/devices.ts';
import { Executor } from '../context/executor.ts';
import { withOperands } from '../context/execute.ts';
import { withCustomDevice } from '../context/placement.ts';
import {
  DEVICE_POLICIES,
  activeSettings,
  defaultSettings,
  withSettings,
  type EagerOptions,
  type EagerSettings,
} from '../context/settings.ts';
import { TensorloomError, invalidArgument } from '../errors.ts';
import { describeValue } from '../tensor/elements.ts';
import { checkOptions } from '../tensor/options.ts';
import { CALLABLE, FLAG, checked, oneOf, type Rule } from '../tensor/rules.ts';
import type { Tensor } from '../tensor/tensor.ts';
import { FunctionLibrary } from './library.ts';

const RULES: Readonly<Record<keyof EagerOptions, Rule>> = {
  executor: { wording: 'an Executor', holds: (value) => value instanceof Executor },
  devicePolicy: oneOf(...DEVICE_POLICIES),
  softPlacement: FLAG,
  logPlacement: FLAG,
  pinSmallOps: FLAG,
  log: CALLABLE,
};

function givenOptions(options: Partial<EagerOptions> | undefined): Partial<EagerOptions> {
  const names = Object.keys(RULES) as (keyof EagerOptions)[];
  const given = checkOptions('EagerContext', options, names);
  const present = names.filter((name) => given[name] !== undefined);
  return Object.fromEntries(present.map((name) => [name, checked('EagerContext', name, given[name], RULES[name])]));
}

/** How eager ops run: an executor, placement rules, custom devices and named functions. Contexts share no settings. */
export class EagerContext {
  private static active = Object.assign(new EagerContext(), { settings: activeSettings() }) as EagerContext;

  readonly functions: FunctionLibrary = new FunctionLibrary();
  /** @internal */
  readonly settings: EagerSettings;

  constructor(options?: Partial<EagerOptions>) {
    this.settings = { ...defaultSettings(), ...givenOptions(options) };
  }

  /** The context whose `run` is in progress, or else the default one. */
  static get current(): EagerContext {
    return EagerContext.active;
  }

  get options(): Readonly<EagerOptions> {
    const { customDevices, ...options } = this.settings;
    return options;
  }

  /** Changes some options, for the ops that are called from now on. */
  configure(options: Partial<EagerOptions>): void {
    Object.assign(this.settings, givenOptions(options));
  }

  /** Calls `body` in this context. `overrides` hold until it returns, which must be without an `await`. */
  run<Result>(body: () => Result, overrides?: Partial<EagerOptions>): Result {
    const settings = overrides === undefined ? this.settings : { ...this.settings, ...givenOptions(overrides) };
    const outer = EagerContext.active;
    EagerContext.active = this;
    try {
      return withSettings(settings, () => (outer === this ? body() : withCustomDevice(undefined, body)));
    } finally {
      EagerContext.active = outer;
    }
  }

  /** Calls a function of `functions` by its name. */
  call(name: string, args: readonly Tensor[]): Tensor[] {
    const call = (): Tensor[] => withOperands(args, (operands) => this.functions.get(name).call(operands));
    return EagerContext.active === this ? call() : this.run(call);
  }

  registerDevice<Payload>(custom: CustomDevice<Payload>): void {
    const { name } = custom;
    if (!/^[A-Z_]+:\d+$/.test(name)) {
      throw invalidArgument(`the name must be like 'LOGGER:0', got ${describeValue(name)}.`, 'registerDevice');
    }
    if (this.listDevices().includes(name)) {
      throw new TensorloomError('AlreadyExists', `the name must be new, got '${name}'.`, { op: 'registerDevice' });
    }
    this.settings.customDevices.set(name, custom);
  }

  /** The devices of the process, and then this context's custom ones. */
  listDevices(): string[] {
    return [...listDevices(), ...this.settings.customDevices.keys()];
  }
}

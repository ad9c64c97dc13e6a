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
import type { Tensor } from '../tensor/tensor.ts';
import { FunctionLibrary } from './library.ts';

type Rule = readonly [wanted: string, holds: (value: unknown) => boolean];

const FLAG: Rule = ['true or false', (value) => typeof value === 'boolean'];
const RULES: Readonly<Record<keyof EagerOptions, Rule>> = {
  executor: ['an Executor', (value) => value instanceof Executor],
  devicePolicy: [`one of [${DEVICE_POLICIES.join(', ')}]`, (value) => DEVICE_POLICIES.some((each) => each === value)],
  softPlacement: FLAG,
  logPlacement: FLAG,
  pinSmallOps: FLAG,
  log: ['a function', (value) => typeof value === 'function'],
};

function checked(given: Partial<EagerOptions> | undefined): Partial<EagerOptions> {
  const names = Object.keys(RULES) as (keyof EagerOptions)[];
  const entries = Object.entries(checkOptions('EagerContext', given, names) as Record<string, unknown>);
  const present = entries.filter(([, value]) => value !== undefined);
  for (const [name, value] of present) {
    const [wanted, holds] = RULES[name as keyof EagerOptions];
    if (!holds(value))
      throw invalidArgument(`'${name}' must be ${wanted}, got ${describeValue(value)}.`, 'EagerContext');
  }
  return Object.fromEntries(present);
}

/** How eager ops run: an executor, placement rules, custom devices and named functions. Contexts share no settings. */
export class EagerContext {
  private static active = Object.assign(new EagerContext(), { settings: activeSettings() }) as EagerContext;

  readonly functions: FunctionLibrary = new FunctionLibrary();
  /** @internal */
  readonly settings: EagerSettings;

  constructor(options?: Partial<EagerOptions>) {
    this.settings = { ...defaultSettings(), ...checked(options) };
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
    Object.assign(this.settings, checked(options));
  }

  /** Calls `body` in this context. `overrides` hold until it returns, which must be without an `await`. */
  run<Result>(body: () => Result, overrides?: Partial<EagerOptions>): Result {
    const settings = overrides === undefined ? this.settings : { ...this.settings, ...checked(overrides) };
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

import { withDefaults, type Defaults } from '@tensorloom/core';
import type { Tensor } from '@tensorloom/core';
import type { Config } from '../config.ts';
import { Layer, type LayerOptions } from './layer.ts';
import type { Tensors } from './tensors.ts';

/** A layer whose arguments and options are plain data, described by one table. */
export abstract class Configured<Settings extends object, Inputs extends Tensors = Tensor> extends Layer<Inputs> {
  protected readonly settings: Settings;

  /** `required` holds the positional arguments, and `otherNames` the options that the subclass reads itself. */
  protected constructor(
    options: (LayerOptions & Partial<Settings>) | undefined,
    defaults: Defaults<Settings>,
    required: Partial<Settings> = {},
    otherNames: readonly string[] = [],
  ) {
    super(options, [...Object.keys(defaults).filter((name) => !(name in required)), ...otherNames]);
    this.settings = withDefaults(this.label, { ...options } as Partial<Settings>, defaults, required);
    this.inputSpec = {};
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...(this.settings as object) };
  }
}

import { withDefaults, type Defaults } from '@tensorloom/core';
import type { Config } from '../config.ts';
import { MeanMeasure } from './mean.ts';
import type { MetricOptions } from './metric.ts';

/** A mean that should rise, whose own options are described by one table. */
export abstract class ConfiguredMeasure<Settings extends object> extends MeanMeasure {
  override readonly direction = 'up';
  protected readonly settings: Settings;

  protected constructor(options: (MetricOptions & Partial<Settings>) | undefined, defaults: Defaults<Settings>) {
    super(options, Object.keys(defaults));
    this.settings = withDefaults(new.target.name, { ...options } as Partial<Settings>, defaults);
  }

  override getConfig(): Config {
    return { ...super.getConfig(), ...this.settings };
  }
}

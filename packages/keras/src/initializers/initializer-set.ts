import { serialize, type Config } from '../config.ts';
import { toInitializer, type InitializerIdentifier } from './identifier.ts';
import type { Initializer } from './initializer.ts';

/** An option such as `kernelInitializer` for each of a layer's weights. */
export type InitializerOptions<Weight extends string> = Readonly<
  Partial<Record<`${Weight}Initializer`, InitializerIdentifier>>
>;

/** The initializers of a layer's weights. */
export class InitializerSet<Weight extends string> {
  readonly #byOption: ReadonlyMap<string, Initializer>;

  constructor(op: string, options: object, defaults: Readonly<Record<Weight, string>>) {
    const given = options as Record<string, InitializerIdentifier | undefined>;
    this.#byOption = new Map(
      Object.entries<string>(defaults).map(([weight, fallback]) => [
        `${weight}Initializer`,
        toInitializer(given[`${weight}Initializer`] ?? fallback, op),
      ]),
    );
  }

  static optionNames(defaults: object): string[] {
    return Object.keys(defaults).map((weight) => `${weight}Initializer`);
  }

  of(weight: Weight): Initializer {
    return this.#byOption.get(`${weight}Initializer`) as Initializer;
  }

  getConfig(): Config {
    return Object.fromEntries([...this.#byOption].map(([option, initializer]) => [option, serialize(initializer)]));
  }
}

import { serialize, type Config } from '../config.ts';
import { toConstraint, type ConstraintIdentifier } from '../constraints/identifier.ts';
import { toInitializer, type InitializerIdentifier } from '../initializers/identifier.ts';
import { toRegularizer, type RegularizerIdentifier } from '../regularizers/identifier.ts';
import type { WeightOptions } from './weight.ts';

/** Options such as `kernelInitializer`, `kernelRegularizer` and `kernelConstraint` for each of a layer's weights. */
export type RecipeOptions<Name extends string> = Readonly<
  Partial<
    Record<`${Name}Initializer`, InitializerIdentifier> &
      Record<`${Name}Regularizer`, RegularizerIdentifier> &
      Record<`${Name}Constraint`, ConstraintIdentifier>
  >
>;

const PARTS = { initializer: 'Initializer', regularizer: 'Regularizer', constraint: 'Constraint' } as const;

type Recipe = Partial<Record<keyof typeof PARTS, { getConfig(): Config }>> & WeightOptions;

/** How each of a layer's weights starts, is penalised and is limited. */
export class WeightRecipes<Name extends string> {
  readonly #recipes = new Map<string, Recipe>();

  /** `initializers` has the default for each weight. */
  constructor(op: string, options: object | undefined, initializers: Readonly<Record<Name, string>>) {
    const given = (options ?? {}) as Record<string, string | undefined>;
    for (const [name, fallback] of Object.entries<string>(initializers)) {
      this.#recipes.set(name, {
        initializer: toInitializer(given[`${name}Initializer`] ?? fallback, op),
        regularizer: toRegularizer(given[`${name}Regularizer`], op),
        constraint: toConstraint(given[`${name}Constraint`], op),
      });
    }
  }

  static optionNames(initializers: object): string[] {
    return Object.keys(initializers).flatMap((name) => Object.values(PARTS).map((part) => name + part));
  }

  /** What `addWeight` takes. */
  of(name: Name): WeightOptions {
    return this.#recipes.get(name) as Recipe;
  }

  /** Leaves out the regularizers and constraints that are not set. */
  getConfig(): Config {
    const config: Config = {};
    for (const [name, recipe] of this.#recipes) {
      for (const [part, suffix] of Object.entries(PARTS)) {
        const object = recipe[part as keyof typeof PARTS];
        if (object !== undefined) config[name + suffix] = serialize(object);
      }
    }
    return config;
  }
}

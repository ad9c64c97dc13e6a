// The built-in classes, under the names that Python's Keras gives them.
import * as constraints from '../constraints/index.ts';
import * as initializers from '../initializers/index.ts';
import * as applications from '../layers/applications.ts';
import * as layers from '../layers/index.ts';
import * as losses from '../losses/index.ts';
import * as metrics from '../metrics/index.ts';
import { sameName } from '../names.ts';
import * as optimizers from '../optimizers/index.ts';
import * as regularizers from '../regularizers/index.ts';

/** A class whose objects can be made again from their config. */
export interface StoredClass {
  new (...args: never[]): object;
  /** The keys of its config that the constructor takes before the options. */
  readonly positional?: readonly string[];
  /** Takes the place of the constructor. */
  fromConfig?(config: never): object;
}

const NAMESPACES = {
  layers: { ...layers, ...applications },
  initializers,
  regularizers,
  constraints,
  losses,
  metrics,
  optimizers,
  'optimizers.schedules': optimizers.schedules,
};

export type Kind = keyof typeof NAMESPACES;

/** Several kinds share names, such as Identity, so an object's kind is told by the key that holds it. */
export function kindUnder(key: string): Kind {
  const part = /(initializer|regularizer|constraint|optimizer)$/.exec(key)?.[1];
  if (part !== undefined) return `${part}s` as Kind;
  return key === 'learning_rate' ? 'optimizers.schedules' : 'layers';
}

export function findClass(kind: Kind, name: string): StoredClass | undefined {
  const namespace = NAMESPACES[kind] as Readonly<Record<string, unknown>>;
  const key = Object.hasOwn(namespace, name) ? name : Object.keys(namespace).find((each) => sameName(each, name));
  const found = key === undefined ? undefined : namespace[key];
  return typeof found === 'function' && found.prototype?.getConfig !== undefined ? (found as StoredClass) : undefined;
}

/** Where Python finds a class. Undefined for one of the user's. */
export function moduleOf(owner: { readonly name: string }): string | undefined {
  const kind = (Object.keys(NAMESPACES) as Kind[]).find((each) => findClass(each, owner.name) === owner);
  return kind && ((owner as { module?: string }).module ?? `keras.${kind}`);
}

/** `beta1` gives `beta_1`, while `l1` stays. */
export function pythonKey(key: string): string {
  return key.replaceAll(/[A-Z]|(?<!^l|\d)\d/g, (start) => `_${start.toLowerCase()}`);
}

export function ownKey(key: string): string {
  return key.replaceAll(/_([a-z\d])/g, (_, start: string) => start.toUpperCase());
}

/** One object in a stored config. */
export interface Entry {
  readonly module?: string | null;
  readonly class_name: string;
  readonly config: Record<string, unknown>;
  readonly registered_name?: string | null;
  /** Set on each mention of an object that has several. */
  shared_object_id?: number;
  readonly build_config?: { readonly input_shape?: unknown; readonly input_dtype?: unknown };
  readonly compile_config?: Record<string, unknown> | null;
  /** Ours: the keys are as the class has them, since Python's spelling would not give them back. */
  readonly verbatim?: boolean;
  /** In a functional model. */
  name?: string;
  inbound_nodes?: readonly unknown[];
}

/** Python calls these with a tensor for each name, where we take one list. */
export function spreadArguments(className: string): readonly string[] | undefined {
  return /^(MultiHead|Group(ed)?Query)Attention$/.test(className) ? ['query', 'value', 'key'] : undefined;
}

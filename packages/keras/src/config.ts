/** The arguments and options that an object was made with, as plain data. */
export type Config = Record<string, unknown>;

export interface Configurable {
  getConfig(): Config;
}

const sources = new WeakMap<object, Configurable>();

/** How one object appears in the config of another. */
export function serialize(object: Configurable): { className: string; config: Config } {
  const serialized = { className: object.constructor.name, config: object.getConfig() };
  sources.set(serialized, object);
  return serialized;
}

/** The object that `serialize` gave this for, if it did. */
export function sourceOf(serialized: object): Configurable | undefined {
  return sources.get(serialized);
}

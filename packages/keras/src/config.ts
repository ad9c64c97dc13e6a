/** The arguments and options that an object was made with, as plain data. */
export type Config = Record<string, unknown>;

/** How one object appears in the config of another. */
export function serialize(object: { getConfig(): Config }): { className: string; config: Config } {
  return { className: object.constructor.name, config: object.getConfig() };
}

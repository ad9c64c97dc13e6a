import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { CiError, failIfAny } from '../failure.ts';
import { configSchema, type Config } from './schema.ts';

export const CONFIG_FILE = 'ci.config.yaml';

export function parseConfig(text: string): Config {
  const document = parseDocument(text);
  const syntaxErrors = document.errors.map(({ message }) => message);
  failIfAny(syntaxErrors, `${CONFIG_FILE} is not YAML`);
  const { data, error } = configSchema.safeParse(document.toJS());
  const problems = error?.issues.map(({ path, message }) => `${path.join('.') || 'at the top'}: ${message}`);
  failIfAny(problems ?? [], `${CONFIG_FILE} is not valid`);
  return data as Config;
}

/** Reads the config file of a folder, or of the nearest one above it. */
export async function loadConfig(start: string): Promise<{ root: string; config: Config }> {
  for (let root = resolve(start); ; root = dirname(root)) {
    const path = join(root, CONFIG_FILE);
    if (existsSync(path)) return { root, config: parseConfig(await readFile(path, 'utf8')) };
    if (root === dirname(root)) throw new CiError(`There is no ${CONFIG_FILE} in ${resolve(start)} or above it.`);
  }
}

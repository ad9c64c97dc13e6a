import semver from 'semver';
import { CiError, lookUp } from '../failure.ts';
import type { Config } from './schema.ts';

export const HOST_PLATFORM = `${process.platform}-${process.arch}`;

/** The variables that this package reads. A config file declares more under `variables`. */
const BUILT_IN = {
  TLCI_PLATFORM: HOST_PLATFORM,
  TLCI_RELEASE_PLATFORMS: '',
  TLCI_NODE: '',
  TLCI_RUNNER: '',
  TLCI_CONTAINER: '0',
  TLCI_CHANNEL: '',
  TLCI_CACHE: 'local',
  TLCI_VERSION: '',
  TLCI_DIST_TAG: 'latest',
  TLCI_IMPORT_TEST: '1',
  TLCI_RUNTIME_SUFFIX: '',
  TLCI_OUTPUT_DIR: 'build_output',
  TLCI_STAGING_DIR: 'build_output/staging',
  TLCI_ARCHIVE_DIR: 'build_output/archive',
  TLCI_ARCHIVE: '0',
  TLCI_PUBLISH: '0',
};

export type Environment = Record<keyof typeof BUILT_IN, string> & Record<string, string>;

/** `TLCI_CACHE`, as Turborepo's `TURBO_CACHE` spells it. */
const CACHE_MODES = {
  off: 'local:,remote:',
  local: 'local:rw',
  read: 'local:rw,remote:r',
  write: 'local:rw,remote:rw',
};

export function nodeMajors(config: Config): number[] {
  return config.node.map((version) => semver.major(version));
}

/** The config's layers, and one such as `node22` for each supported major. */
function layersOf(config: Config): Config['layers'] {
  const nodes = nodeMajors(config).map((major) => [`node${major}`, { include: [], set: { TLCI_NODE: String(major) } }]);
  return { ...Object.fromEntries(nodes), ...config.layers };
}

function declared(variables: Record<string, string>, name: string, user: string): string {
  if (Object.hasOwn(variables, name)) return variables[name];
  throw new CiError(`${user} uses ${name}, which is not declared. Add it under \`variables\`, or mend its spelling.`);
}

/** A switch is on only when it is exactly 1. */
export function isOn(environment: Environment, name: string): boolean {
  return declared(environment, name, 'A step') === '1';
}

/**
 * Starts from the declared defaults, applies each layer after those it includes, and then the caller's own variables.
 * `${NAME}` expands as a layer is applied, so order matters, and an override changes nothing that was derived earlier.
 */
export function resolveEnvironment(
  config: Config,
  layerNames: readonly string[],
  caller: Record<string, string | undefined> = {},
): Environment {
  const layers = layersOf(config);
  const variables: Environment = { ...BUILT_IN, ...config.variables };
  const apply = (name: string, includers: string[]): void => {
    if (includers.includes(name)) throw new CiError(`A layer includes itself: ${[...includers, name].join(' > ')}.`);
    const { include, set } = lookUp(layers, name, 'layer');
    for (const included of include) apply(included, [...includers, name]);
    const valueOf = (variable: string): string => declared(variables, variable, `The layer ${name}`);
    for (const [key, value] of Object.entries(set)) {
      valueOf(key);
      variables[key] = value.replaceAll(/\$\{(\w+)\}/g, (_, variable: string) => valueOf(variable));
    }
  };
  for (const name of layerNames) apply(name, []);

  for (const [name, value] of Object.entries(caller)) {
    if (value === undefined || !(name.startsWith('TLCI_') || Object.hasOwn(variables, name))) continue;
    declared(variables, name, "The caller's environment");
    variables[name] = value;
  }
  if (variables.TLCI_CHANNEL === 'release' && variables.TLCI_CACHE !== 'off') {
    throw new CiError(`A release uses no cache, got TLCI_CACHE=${variables.TLCI_CACHE}. Drop the layer that sets it.`);
  }
  return { ...variables, TURBO_CACHE: lookUp(CACHE_MODES, variables.TLCI_CACHE, 'cache mode') };
}

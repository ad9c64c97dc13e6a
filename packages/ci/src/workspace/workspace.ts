import { getPackages } from '@manypkg/get-packages';
import { resolveEnvironment, type Environment } from '../config/environment.ts';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { CiError } from '../failure.ts';

type Dependencies = Record<string, string>;

export interface Manifest {
  name: string;
  version: string;
  private?: boolean;
  license?: string;
  main?: string;
  types?: string;
  exports?: unknown;
  bin?: string | Record<string, string>;
  os?: string[];
  cpu?: string[];
  engines?: { node?: string };
  scripts?: Record<string, string>;
  dependencies?: Dependencies;
  optionalDependencies?: Dependencies;
  peerDependencies?: Dependencies;
  /** Says that `folder` holds a native build, to be published as `<name>-<platform>` for each platform. */
  prebuilt?: { folder: string; platforms: string[] };
  [field: string]: unknown;
}

export interface Package {
  folder: string;
  manifest: Manifest;
}

/** A repository, and the settings of one run in it. */
export interface Workspace {
  root: string;
  config: Config;
  layers: readonly string[];
  environment: Environment;
  /** Those that are published. */
  packages: Package[];
  /** Takes each line of progress. */
  log(line: string): void;
}

export interface WorkspaceOptions {
  layers?: readonly string[];
  /** Variables that override the layers'. */
  caller?: Record<string, string | undefined>;
  log?: (line: string) => void;
}

export const DEPENDENCY_FIELDS = ['dependencies', 'optionalDependencies', 'peerDependencies'] as const;

/** The names of all that a package may load once it is installed. */
export function dependenciesOf(manifest: Manifest): string[] {
  return [...new Set(DEPENDENCY_FIELDS.flatMap((field) => Object.keys(manifest[field] ?? {})))];
}

export async function openWorkspace(folder: string, options: WorkspaceOptions = {}): Promise<Workspace> {
  const { layers = [], caller, log = () => undefined } = options;
  const { root, config } = await loadConfig(folder);
  const { packages } = await getPackages(root);
  return {
    root,
    config,
    layers,
    environment: resolveEnvironment(config, layers, caller),
    packages: packages
      .map(({ dir, packageJson }) => ({ folder: dir, manifest: packageJson as Manifest }))
      .filter(({ manifest }) => !manifest.private),
    log,
  };
}

export function mainPackage({ config, packages }: Workspace): Package {
  const main = packages.find(({ manifest }) => manifest.name === config.packages.main);
  if (main) return main;
  throw new CiError(`packages.main must name a published package, got ${config.packages.main ?? 'nothing'}.`);
}

// Where NVIDIA's libraries may be.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

type Environment = Readonly<Record<string, string | undefined>>;

export interface SearchPath {
  readonly folders: readonly string[];
  /** Whether the system's loader is asked too, after the folders. */
  readonly system: boolean;
}

/** The names in a folder, or none if it cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

function wheelFolders(prefix: string): string[] {
  return namesIn(join(prefix, 'lib'))
    .filter((name) => name.startsWith('python3'))
    .flatMap((python) => ['site-packages', 'dist-packages'].map((site) => join(prefix, 'lib', python, site, 'nvidia')))
    .flatMap((nvidia) => namesIn(nvidia).map((wheel) => join(nvidia, wheel, 'lib')));
}

const listed = (value = ''): string[] => value.split(delimiter).filter(Boolean);

/** An active environment comes before the system, so that the libraries are one set that was installed together. */
export function searchPath(env: Environment = process.env): SearchPath {
  if (env.TENSORLOOM_CUDA_PATH) return { folders: listed(env.TENSORLOOM_CUDA_PATH), system: false };
  const pythons = listed(env.PATH).filter((folder) => existsSync(join(folder, 'python3')));
  const toolkitFolders = (prefix: string): string[] => [join(prefix, 'lib64'), join(prefix, 'lib')];
  const folders = [
    ...[env.CUDA_HOME, env.CUDA_PATH].flatMap(listed).flatMap(toolkitFolders),
    ...[env.VIRTUAL_ENV, env.CONDA_PREFIX].flatMap(listed).flatMap(wheelFolders),
    ...listed(env.CONDA_PREFIX).map((prefix) => join(prefix, 'lib')),
    ...[...pythons.map((folder) => dirname(folder)), join(homedir(), '.local')].flatMap(wheelFolders),
    ...toolkitFolders('/usr/local/cuda'),
  ];
  return { folders: [...new Set(folders)].filter((folder) => existsSync(folder)), system: true };
}

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CiError } from '../failure.ts';
import { inTemporaryFolder } from '../files.ts';
import { run } from '../programs.ts';
import type { StagedPackage } from './staging.ts';

/** A token is given as a file, so that it is in no command line. Trusted publishing needs none. */
export type Credentials = { tokenFile: string } | { trusted: true };

export interface PublishOptions {
  distTag: string;
  /** By default, the one in npm's own config. */
  registry?: string;
  credentials: Credentials;
  log(line: string): void;
}

export function configuredRegistry(cwd: string): Promise<string> {
  return run('npm', ['config', 'get', 'registry'], { cwd });
}

async function npmrcFor(registry: string, credentials: Credentials): Promise<string> {
  if ('trusted' in credentials) {
    if (process.env.ACTIONS_ID_TOKEN_REQUEST_URL) return '';
    throw new CiError('Trusted publishing needs a GitHub Actions job with the permission `id-token: write`.');
  }
  const token = (await readFile(credentials.tokenFile, 'utf8')).trim();
  if (!/^\S+$/.test(token)) throw new CiError(`${credentials.tokenFile} must hold one token and nothing else.`);
  return `${registry.replace(/^https?:/, '').replace(/\/?$/, '/')}:_authToken=${token}\n`;
}

/**
 * Publishes in the order given and stops at the first failure, so no package appears before those it needs. A version
 * that is already there is passed over, so a second run finishes what the first began. Gives those that it published.
 */
export function publish(packages: readonly StagedPackage[], options: PublishOptions): Promise<string[]> {
  const { distTag, credentials, log } = options;
  return inTemporaryFolder(async (cwd) => {
    const registry = options.registry ?? (await configuredRegistry(cwd));
    const npmrc = join(cwd, 'npmrc');
    await writeFile(npmrc, await npmrcFor(registry, credentials), { mode: 0o600 });
    const npm = (name: string, args: string[]): Promise<string> => {
      // A scope's own registry would win over --registry.
      const scoped = name.startsWith('@') ? [`--${name.split('/')[0]}:registry=${registry}`] : [];
      return run('npm', [...args, `--registry=${registry}`, ...scoped, `--userconfig=${npmrc}`, `--cache=${cwd}`], {
        cwd,
      });
    };
    const isPublished = async (name: string, version: string): Promise<boolean> => {
      try {
        return (await npm(name, ['view', `${name}@${version}`, 'version'])) !== '';
      } catch (error) {
        if (/\bE404\b/.test((error as Error).message)) return false;
        throw error;
      }
    };

    const published: string[] = [];
    const provenance = 'trusted' in credentials ? ['--provenance'] : [];
    for (const { path, manifest } of packages) {
      const { name, version } = manifest;
      if (await isPublished(name, version)) {
        log(`${name}@${version} is already published`);
        continue;
      }
      await npm(name, ['publish', path, `--tag=${distTag}`, '--access=public', ...provenance]);
      log(`Published ${name}@${version} as ${distTag}`);
      published.push(name);
    }
    return published;
  });
}

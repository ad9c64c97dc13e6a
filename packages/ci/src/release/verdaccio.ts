import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { CiError } from '../failure.ts';
import { writeText } from '../files.ts';

export interface LocalRegistry {
  url: string;
  tokenFile: string;
  stop(): Promise<void>;
}

export interface RegistryOptions {
  /** Verdaccio's script. */
  program: string;
  folder: string;
  /** Globs of the names that may be published. They are never looked up in the uplink. */
  ownPackages: readonly string[];
  /** Where all other packages are read from. */
  uplink: string;
}

const LOOPBACK = '127.0.0.1';
const START_TIMEOUT_MS = 120_000;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function settingsFor({ folder, ownPackages, uplink }: RegistryOptions): object {
  const own = ownPackages.map((glob) => [glob, { access: '$all', publish: '$authenticated' }]);
  return {
    storage: join(folder, 'storage'),
    auth: { htpasswd: { file: join(folder, 'users') } },
    uplinks: { upstream: { url: uplink, maxage: '1h' } },
    packages: { ...Object.fromEntries(own), '**': { access: '$all', proxy: 'upstream' } },
    max_body_size: '1000mb',
    web: { enable: false },
    log: { type: 'stdout', level: 'warn' },
  };
}

async function createToken(url: string): Promise<string> {
  const response = await fetch(`${url}-/user/org.couchdb.user:rehearsal`, {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ name: 'rehearsal', password: randomUUID() }),
  });
  if (!response.ok) throw new CiError(`Verdaccio did not add a user: ${await response.text()}`);
  return ((await response.json()) as { token: string }).token;
}

/** Starts a Verdaccio that listens on loopback alone. It ends with this process, if it is not stopped before. */
export async function startRegistry(options: RegistryOptions): Promise<LocalRegistry> {
  const [settings, tokenFile] = [join(options.folder, 'config.yaml'), join(options.folder, 'token')];
  await writeText(settings, stringify(settingsFor(options)));
  const url = `http://${LOOPBACK}:${await freePort()}/`;
  const server = execa(process.execPath, [options.program, '--config', settings, '--listen', url], {
    all: true,
    reject: false,
  });
  const stop = async (): Promise<void> => {
    server.kill();
    await server;
  };
  const answers = (): Promise<boolean> =>
    fetch(`${url}-/ping`).then(
      ({ ok }) => ok,
      () => false,
    );
  try {
    for (const deadline = Date.now() + START_TIMEOUT_MS; !(await answers()); await sleep(100)) {
      if (server.exitCode === null && Date.now() < deadline) continue;
      await stop();
      throw new CiError(`Verdaccio did not start:\n${(await server).all}`);
    }
    await writeText(tokenFile, await createToken(url));
  } catch (error) {
    await stop();
    throw error;
  }
  return { url, tokenFile, stop };
}

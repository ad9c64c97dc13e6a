import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TensorloomError } from '../errors.ts';

export interface NativeAddon {
  /** The package that it belongs to. Its prebuilt copies are in packages named `<package>-<platform>`. */
  readonly package: string;
  readonly file: string;
  /** The URL of a module directly under that package's `src` or `dist`. */
  readonly origin: string;
  /** The only folder to look in, in place of the package's own build and its prebuilt copy. */
  readonly folder?: string;
}

export interface HostPlatform {
  /** Such as linux-x64. */
  readonly name: string;
  /** The version of glibc, or nothing where the system has another C library. */
  glibc(): string | undefined;
}

interface Manifest {
  version: string;
  prebuilt?: { platforms: string[] };
}

const THIS_HOST: HostPlatform = {
  name: `${process.platform}-${process.arch}`,
  glibc: () => (process.report.getReport() as { header: { glibcVersionRuntime?: string } }).header.glibcVersionRuntime,
};

const FROM_SOURCE = 'install from the git repository, which builds it on this machine';

function findManifest(name: string, origin: string): (Manifest & { folder: string }) | undefined {
  const require = createRequire(origin);
  try {
    const path = require.resolve(`${name}/package.json`);
    return { ...(require(path) as Manifest), folder: dirname(path) };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

function usesMusl(host: HostPlatform): boolean {
  return host.name.startsWith('linux-') && host.glibc() === undefined;
}

const MUSL = `This system has musl, as Alpine does, and the addon needs glibc. Use a Debian image, or ${FROM_SOURCE}.`;

function explainAbsence(addon: NativeAddon, host: HostPlatform, own: Manifest | undefined): string {
  const prebuilt = `${addon.package}-${host.name}`;
  if (host.name.startsWith('win32-')) return 'There is none for Windows. Use WSL 2.';
  const isSource = existsSync(new URL('../src', addon.origin)) && own !== undefined;
  if (isSource) return `Build it with \`pnpm --filter ${addon.package} build:native\`.`;
  if (usesMusl(host)) return MUSL;
  if (own === undefined) return `A bundle needs node_modules beside it, with ${prebuilt} installed.`;
  const platforms = own.prebuilt?.platforms ?? [];
  if (!platforms.includes(host.name)) {
    return `It is prebuilt for ${platforms.join(', ')}. For ${host.name}, ${FROM_SOURCE}.`;
  }
  return (
    `The optional dependency ${prebuilt} is not installed. That follows from --omit=optional, and from a lockfile or ` +
    `node_modules made on another platform. Run \`npm install ${prebuilt}@${own.version}\`.`
  );
}

function explainFailure(message: string, host: HostPlatform): string {
  if (/addons is disabled/.test(message)) {
    return 'Run Node.js without --no-addons, and with --allow-addons under the permission model.';
  }
  if (usesMusl(host)) return MUSL;
  if (/GLIBC_/.test(message)) return `This system's glibc, ${host.glibc()}, is too old. Upgrade, or ${FROM_SOURCE}.`;
  if (/GLIBCXX_|CXXABI_/.test(message)) return `This system's C++ library is too old. Upgrade, or ${FROM_SOURCE}.`;
  if (/ELF|mach-o|architecture|Exec format|too short/i.test(message)) {
    return `It is damaged, or was built for a platform other than ${host.name}. Install it again on this machine.`;
  }
  if (/cannot open shared object|Library not loaded/.test(message)) {
    return 'A library that it needs is missing. Keep its folder whole, or install it again.';
  }
  return `Install it again, or ${FROM_SOURCE}.`;
}

function locate(addon: NativeAddon, host: HostPlatform): string {
  const rule = `${addon.package} needs its native addon for ${host.name}`;
  const built = join(addon.folder ?? fileURLToPath(new URL('../build', addon.origin)), addon.file);
  if (existsSync(built)) return built;
  if (addon.folder !== undefined) throw new TensorloomError('NotFound', `${rule}, but there is no ${built}.`);

  const own = findManifest(addon.package, addon.origin);
  const name = `${addon.package}-${host.name}`;
  const prebuilt = findManifest(name, addon.origin);
  if (prebuilt === undefined) {
    throw new TensorloomError('NotFound', `${rule}, but found none. ${explainAbsence(addon, host, own)}`);
  }
  if (own !== undefined && prebuilt.version !== own.version) {
    const reason = `${rule} at version ${own.version}, got ${prebuilt.version}. Run \`npm install ${name}@${own.version}\`.`;
    throw new TensorloomError('FailedPrecondition', reason);
  }
  return join(prebuilt.folder, addon.file);
}

/** Loads a package's own build of an addon, or else its prebuilt copy. An error says why neither can be used. */
export function loadNativeAddon<Exports>(addon: NativeAddon, host: HostPlatform = THIS_HOST): Exports {
  const path = locate(addon, host);
  try {
    return createRequire(addon.origin)(path) as Exports;
  } catch (cause) {
    const [message] = (cause as Error).message.split('\n');
    const reason = `${addon.package} needs its native addon, but ${path} did not load (${message}).`;
    throw new TensorloomError('FailedPrecondition', `${reason} ${explainFailure(message, host)}`, { cause });
  }
}

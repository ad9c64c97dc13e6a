import type { CliCommand } from '../command.ts';
import { installedVersion } from '../versions.ts';

type Facts = Record<string, string | number>;

/** What a kernels package exports for this command. `describeBackend` throws the reason if it has no device. */
interface KernelsPackage {
  describeBackend(): Facts;
}

type BackendReport = { package: string; version?: string } & (
  { available: true; facts: Facts } | { available: false; reason: string }
);

const REQUIRED_BACKEND = '@tensorloom/kernels-cpu';
const BACKENDS = [REQUIRED_BACKEND, '@tensorloom/kernels-cuda'];

async function examine(name: string): Promise<BackendReport> {
  const version = installedVersion(name);
  if (version === undefined) return { package: name, available: false, reason: `${name} is not installed.` };
  try {
    const kernels = (await import(name)) as KernelsPackage;
    return { package: name, version, available: true, facts: kernels.describeBackend() };
  } catch (error) {
    return { package: name, version, available: false, reason: (error as Error).message };
  }
}

function formatFacts(facts: Facts, indent = ''): string[] {
  return Object.entries(facts).map(([name, value]) => `${`${indent}${name}`.padEnd(14)}${value}`);
}

function formatBackend(backend: BackendReport): string[] {
  const title = [backend.package, backend.version].filter(Boolean).join(' ');
  if (!backend.available) return ['', `${title}: unavailable`, `  ${backend.reason}`];
  return ['', `${title}: available`, ...formatFacts(backend.facts, '  ')];
}

export const doctor: CliCommand = {
  name: 'doctor',
  summary: 'print versions, SIMD level, threads and devices, and why a backend is unavailable',
  async run() {
    const backends: BackendReport[] = [];
    for (const name of BACKENDS) backends.push(await examine(name));
    const devices = (await import('@tensorloom/core')).listDevices();
    const system = {
      tensorloom: installedVersion('tensorloom') ?? 'unknown',
      node: process.versions.node,
      platform: `${process.platform}-${process.arch}`,
    };
    const lines = formatFacts({ ...system, devices: devices.join(', ') || 'none' });
    return {
      data: { ...system, devices, backends },
      text: [...lines, ...backends.flatMap(formatBackend)].join('\n'),
      failed: backends.some((backend) => backend.package === REQUIRED_BACKEND && !backend.available),
    };
  },
};

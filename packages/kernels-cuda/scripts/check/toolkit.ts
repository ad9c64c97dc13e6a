// NVRTC, NVIDIA's headers and LAPACK, from conda-forge. The libraries that need a GPU are not fetched.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';

export const PACKAGE = join(import.meta.dirname, '../..');

const PACKAGES = [
  'cuda-nvrtc=13.0.88',
  'cuda-nvrtc-dev=13.0.88',
  'cuda-cudart-dev_linux-64=13.0.96',
  'cuda-crt-dev_linux-64=13.0.88',
  'cuda-cccl_linux-64=13.0.85',
  'libcublas-dev=13.1.0.3',
  'libcudnn-dev=9.17.0.29',
  'libcufft-dev=12.0.0.61',
  'libcusolver-dev=12.0.4.66',
  'libcusparse-dev=12.6.3.3',
  'libopenblas=0.3.34=pthreads*',
  'libgfortran5=16.2.0',
  'libgcc=16.2.0',
];

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);

/** A folder whose name changes with everything that its contents depend on. */
export const cacheFolder = (name: string, inputs: unknown): string =>
  join(PACKAGE, '.cache', `${name}-${digestOf(inputs)}`);

const PREFIX = cacheFolder('toolkit', PACKAGES);
const TARGET = join(PREFIX, 'targets/x86_64-linux');

export const TOOLKIT = {
  libraries: join(TARGET, 'lib'),
  lapack: join(PREFIX, 'lib/libopenblas.so.0'),
  includeFlags: [join(PREFIX, 'include'), join(TARGET, 'include'), join(TARGET, 'include/cccl')].flatMap((folder) => [
    '-isystem',
    folder,
  ]),
};

export const CXX = process.env.CXX || 'g++';

export async function installToolkit(): Promise<void> {
  const marker = join(PREFIX, 'complete');
  if (existsSync(marker)) return;
  await rm(PREFIX, { recursive: true, force: true });
  const options = ['--quiet', '--yes', '--no-deps', '--override-channels', '--channel', 'conda-forge'];
  await execa('micromamba', ['create', ...options, '--prefix', PREFIX, ...PACKAGES]);
  await writeFile(marker, '');
}

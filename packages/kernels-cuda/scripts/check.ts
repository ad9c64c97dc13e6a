// Checks the backend with no GPU. It needs x64 Linux, g++, micromamba, and both addons built.
//
// usage: pnpm --filter @tensorloom/kernels-cuda check [--no-nvrtc] [VITEST_ARGUMENT ...]
import { mkdtemp, readFile, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import type { KernelCode } from '../src/program/program.ts';
import { checkDeclarations } from './check/declarations.ts';
import { compileForCards } from './check/nvrtc.ts';
import { STAND_IN_ENVIRONMENT, buildStandIn, compileForHost, compiledKernels } from './check/stand-in.ts';
import { PACKAGE, installToolkit } from './check/toolkit.ts';

const ARCHITECTURES = [80, 90];
const filters = process.argv.slice(2).filter((argument) => argument !== '--no-nvrtc');
const VITEST = ['run', '--config', join(PACKAGE, 'test/suites/vitest.config.ts'), '--reporter', 'dot', ...filters];
const kernels = new Map<string, KernelCode>();

async function stage(name: string, work: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  const outcome = await work();
  console.log(`${name}: ${outcome ?? 'done'} (${((performance.now() - start) / 1000).toFixed(0)} s)`);
}

/** Runs the suites on the CPU, only to learn their kernels, which compile many times faster together. */
async function collectKernels(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'tensorloom-kernels-'));
  try {
    const { all } = await execa('vitest', VITEST, {
      env: { COLLECT_KERNELS_IN: folder },
      preferLocal: true,
      reject: false,
      all: true,
    });
    for (const file of await readdir(folder)) {
      const lines = (await readFile(join(folder, file), 'utf8')).trim().split('\n');
      for (const code of lines.map((line) => JSON.parse(line) as KernelCode)) kernels.set(code.name, code);
    }
    if (kernels.size === 0) throw new Error(`The suites generated no kernel.\n${all}`);
    return `${kernels.size} kernels`;
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function runOnStandIn(): Promise<void> {
  await execa('vitest', VITEST, { env: STAND_IN_ENVIRONMENT, preferLocal: true, stdio: 'inherit' });
}

try {
  await stage("Fetch NVRTC and NVIDIA's headers", installToolkit);
  await stage('Check the declarations', checkDeclarations);
  await stage('Build the stand-in', buildStandIn);
  await stage('Collect the kernels', collectKernels);
  await stage('Compile them for the host', () => compileForHost([...kernels.values()]));
  await stage('Run the suites on the stand-in', runOnStandIn);
  for (const code of compiledKernels()) kernels.set(code.name, code);
  for (const architecture of process.argv.includes('--no-nvrtc') ? [] : ARCHITECTURES) {
    await stage(`Compile them for sm_${architecture}`, () => compileForCards([...kernels.values()], architecture));
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}

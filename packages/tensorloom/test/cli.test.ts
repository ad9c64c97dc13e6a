import { join } from 'node:path';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';

const BIN = join(import.meta.dirname, '../bin/tensorloom.js');
const tensorloom = (args, options) => execaNode(BIN, args, { nodeOptions: [], reject: false, ...options });

test('doctor reports the versions, the SIMD level, the threads and the devices', async () => {
  const { stdout, exitCode } = await tensorloom(['doctor', '--json']);
  const report = JSON.parse(stdout);
  expect(exitCode).toBe(0);
  expect(report).toMatchObject({ node: process.versions.node, devices: expect.arrayContaining(['CPU:0']) });
  expect(report.backends[0].facts).toMatchObject({ simd: expect.any(String), threads: expect.any(Number) });
});

test('doctor says why the CPU backend is unavailable, and fails', async () => {
  const { stdout, exitCode } = await tensorloom(['doctor'], { nodeOptions: ['--no-addons'] });
  expect(stdout).toMatch(/kernels-cpu .*: unavailable\n.*without --no-addons/);
  expect(exitCode).toBe(1);
});

test('a wrong command or option exits with 2, and help with 0', async () => {
  expect(await tensorloom(['docter'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('doctor?') });
  expect(await tensorloom(['doctor', '--jsn'])).toMatchObject({ exitCode: 2 });
  expect(await tensorloom(['--help'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('doctor') });
});

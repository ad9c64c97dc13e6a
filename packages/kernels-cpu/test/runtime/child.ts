import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';

const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));

/** Runs a scenario of one of the programs in a process of its own, and returns the JSON that it prints. */
export async function runScenario(program, scenario, env = {}) {
  const path = fileURLToPath(new URL(`programs/${program}.ts`, import.meta.url));
  const { stdout, stderr } = await execaNode(path, [scenario], {
    cwd: ROOT,
    nodeOptions: ['--import', 'tsx'],
    env: { TSX_TSCONFIG_PATH: fileURLToPath(new URL('programs/tsconfig.json', import.meta.url)), ...env },
  });
  if (stderr !== '') throw new Error(stderr);
  return JSON.parse(stdout);
}

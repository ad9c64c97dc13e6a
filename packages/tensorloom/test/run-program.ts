import { join } from 'node:path';
import { execaNode } from 'execa';

/** Runs one of `programs` in a process of its own, and gives the JSON that it prints. */
export async function runProgram(name, scenario) {
  const program = join(import.meta.dirname, `programs/${name}.ts`);
  // This configuration maps no package to its source, so the program runs on the built ones, as a user's would.
  const env = { TSX_TSCONFIG_PATH: join(import.meta.dirname, '../../../tsconfig.base.json') };
  const { stdout } = await execaNode(program, [scenario], {
    nodeOptions: ['--import', 'tsx/esm'],
    env,
    timeout: 280_000,
  });
  return JSON.parse(stdout);
}

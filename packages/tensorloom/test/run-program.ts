import { join } from 'node:path';
import { execaNode } from 'execa';

/** Runs one of `programs` on the built packages, with no loader to add to its memory, and gives the JSON it prints. */
export async function runProgram(name, scenario) {
  const { stdout } = await execaNode(join(import.meta.dirname, `programs/${name}.js`), [scenario], {
    nodeOptions: [],
    timeout: 280_000,
  });
  return JSON.parse(stdout);
}

// Compiles kernels to machine code with the real NVRTC, through the backend's own compiler.
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Compiler } from '../../src/nvidia/compiler.ts';
import { NVRTC } from '../../src/nvidia/declarations.ts';
import { Library } from '../../src/nvidia/library.ts';
import { sourceOf, type KernelCode } from '../../src/program/program.ts';
import { inBatches } from './stand-in.ts';
import { TOOLKIT, cacheFolder } from './toolkit.ts';

const BATCH_KERNELS = 100;

export async function compileForCards(kernels: readonly KernelCode[], architecture: number): Promise<string> {
  const compiler = new Compiler(Library.open(NVRTC, 13, { folders: [TOOLKIT.libraries], system: false }));
  const folder = cacheFolder('nvrtc', compiler.identity);
  const record = join(folder, `sm_${architecture}`);
  await mkdir(folder, { recursive: true });
  const passed = new Set(existsSync(record) ? (await readFile(record, 'utf8')).split('\n') : []);
  const missing = kernels.filter(({ name }) => !passed.has(name));
  const batches = inBatches(missing, BATCH_KERNELS);
  compiler.compile(batches.map(sourceOf), architecture).forEach((image, index) => {
    const absent = batches[index].find(({ name }) => !Buffer.from(image.buffer).includes(`.text.${name}`));
    if (absent !== undefined) throw new Error(`The machine code lacks this kernel:\n${absent.definition}`);
  });
  await appendFile(record, missing.map(({ name }) => `${name}\n`).join(''));
  return `${missing.length} compiled, ${kernels.length - missing.length} cached`;
}

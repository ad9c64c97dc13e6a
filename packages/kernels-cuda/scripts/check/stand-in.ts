// Builds the stand-in of test/stand-in, and compiles kernels for it.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { mkdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { deviceHeaders } from '../../src/device-headers.ts';
import { LIBRARIES } from '../../src/nvidia/declarations.ts';
import { sourceOf, type KernelCode } from '../../src/program/program.ts';
import { CXX, PACKAGE, TOOLKIT, cacheFolder, digestOf } from './toolkit.ts';

const SOURCES = join(PACKAGE, 'test/stand-in');
const FILES = readdirSync(SOURCES).sort();
const BATCH_KERNELS = 400;

/** A misaligned access, which a GPU refuses, stops the process here too. */
const KERNEL_FLAGS =
  '-std=c++17 -O0 -w -pipe -fPIC -shared -fno-exceptions -fsanitize=alignment -fsanitize-undefined-trap-on-error';

/** What TENSORLOOM_CUDA_PATH must name. Nothing else ever leads there. */
export const STAND_IN = cacheFolder('stand-in', [
  CXX,
  TOOLKIT,
  FILES.map((file) => readFileSync(join(SOURCES, file), 'utf8')),
]);
export const KERNELS = join(STAND_IN, `kernels-${digestOf([KERNEL_FLAGS, [...deviceHeaders()]])}`);
export const STAND_IN_ENVIRONMENT = {
  TENSORLOOM_CUDA_PATH: STAND_IN,
  TENSORLOOM_CUDA_CACHE: 'off',
  STAND_IN_KERNELS: KERNELS,
};

const LIBRARY = join(STAND_IN, 'stand-in.so');

async function inParallel<Item>(items: readonly Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
}

async function buildLibrary(): Promise<void> {
  const flags = [
    '-std=c++20',
    '-O1',
    '-fPIC',
    '-Wall',
    '-Wextra',
    '-Werror',
    '-DSTAND_IN_LIBRARY',
    `-DLAPACK_LIBRARY="${TOOLKIT.lapack}"`,
  ];
  const units = FILES.filter((file) => file.endsWith('.cc'));
  const objectOf = (unit: string): string => join(STAND_IN, `${unit}.o`);
  await inParallel(units, (unit) =>
    execa(CXX, [...flags, ...TOOLKIT.includeFlags, '-c', join(SOURCES, unit), '-o', objectOf(unit)]),
  );
  for (const { file } of LIBRARIES) {
    await rm(join(STAND_IN, file[13]), { force: true });
    await symlink(LIBRARY, join(STAND_IN, file[13]));
  }
  await execa(CXX, ['-shared', ...units.map(objectOf), '-o', `${LIBRARY}.draft`, '-ldl']);
  await rename(`${LIBRARY}.draft`, LIBRARY);
}

export async function buildStandIn(): Promise<string> {
  await mkdir(KERNELS, { recursive: true });
  if (!existsSync(LIBRARY)) await buildLibrary();
  const includes = `-include '${SOURCES}/shim.h' -I '${PACKAGE}/device'`;
  const compile = `${CXX} ${KERNEL_FLAGS} ${includes} -x c++ "$1.cu" -x none '${LIBRARY}'`;
  // A program that Node.js did not start itself has no standard streams, and the compiler hangs without them.
  const streams = '</dev/null >"$1.log" 2>&1';
  const script = `cd '${KERNELS}' && ${compile} -o "$1.$$" ${streams} && mv "$1.$$" "$1.so"\n`;
  await writeFile(join(KERNELS, 'compile'), script);
  return 'built';
}

export function inBatches(kernels: readonly KernelCode[], size: number): KernelCode[][] {
  // Kernels of one header share the templates that they instantiate.
  const sorted = kernels.toSorted((a, b) => a.header.localeCompare(b.header));
  return Array.from({ length: Math.ceil(sorted.length / size) }, (_, index) =>
    sorted.slice(index * size, (index + 1) * size),
  );
}

/** Every kernel that has been compiled for the stand-in, in a batch or when a test first needed it. */
export function compiledKernels(): KernelCode[] {
  return readdirSync(KERNELS)
    .filter((file) => file.endsWith('.so'))
    .flatMap((file): KernelCode[] => {
      const stem = join(KERNELS, file.slice(0, -'.so'.length));
      if (file.startsWith('batch')) return JSON.parse(readFileSync(`${stem}.json`, 'utf8'));
      const [include, ...lines] = readFileSync(`${stem}.cu`, 'utf8').split('\n');
      return [{ name: file.slice(0, -'.so'.length), header: include.split('"')[1], definition: lines.join('\n') }];
    });
}

export async function compileForHost(kernels: readonly KernelCode[]): Promise<string> {
  const known = new Set(compiledKernels().map(({ name }) => name));
  const missing = kernels.filter(({ name }) => !known.has(name));
  await inParallel(inBatches(missing, BATCH_KERNELS), async (batch) => {
    const stem = `batch-${digestOf(batch)}`;
    await writeFile(join(KERNELS, `${stem}.json`), JSON.stringify(batch));
    await writeFile(join(KERNELS, `${stem}.cu`), sourceOf(batch));
    const { failed } = await execa('sh', [join(KERNELS, 'compile'), stem], { reject: false });
    if (failed) throw new Error(readFileSync(join(KERNELS, `${stem}.log`), 'utf8'));
  });
  return `${missing.length} compiled, ${kernels.length - missing.length} cached`;
}

// Packs the built repository, the tools that the GPU checks import, and this Node.js, as one shell script.
import { createWriteStream, existsSync, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { execa } from 'execa';
import { ROOT } from './commands.ts';

const TARGET = join(ROOT, 'build_output/tensorloom-gpu.run');
const PACKAGES = readdirSync(join(ROOT, 'packages')).filter((name) => !['ci', 'tfjs-backend'].includes(name));
const FOLDERS = ['bench', ...PACKAGES.map((name) => `packages/${name}`)];
const TESTED = ['ops', 'gradients', 'kernels-cpu', 'kernels-cuda', 'tensorloom'];
const TOOLS = ['vitest', 'tsx', 'execa'];
const ROOT_FILES = [
  'package.json',
  'vitest.config.ts',
  'tsconfig.json',
  'tsconfig.base.json',
  'LICENSE',
  'THIRD_PARTY_NOTICES.md',
];

type Manifest = Partial<Record<'dependencies' | 'optionalDependencies' | 'peerDependencies', object>>;

/** Adds some packages, the links to them, and all that they depend on, which pnpm keeps beside each. */
function addPackages(paths: Set<string>, modules: string, names: readonly string[]): void {
  for (const link of names.map((name) => join(modules, name)).filter((path) => existsSync(path))) {
    paths.add(link);
    const folder = realpathSync(link);
    if (paths.has(folder) || !folder.includes('/node_modules/')) continue;
    paths.add(folder);
    addPackages(paths, folder.replace(/(.*\/node_modules)\/.*/, '$1'), dependenciesOf(folder));
  }
}

function dependenciesOf(folder: string): string[] {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
  return Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies });
}

function contents(): string[] {
  const paths = new Set(ROOT_FILES.map((file) => join(ROOT, file)));
  addPackages(paths, join(ROOT, 'node_modules'), TOOLS);
  for (const folder of FOLDERS.map((name) => join(ROOT, name))) {
    const unwanted = ['node_modules', 'native', ...(TESTED.includes(basename(folder)) ? [] : ['test'])];
    const own = readdirSync(folder).filter((name) => !name.startsWith('.') && !unwanted.includes(name));
    for (const name of own) paths.add(join(folder, name));
    addPackages(paths, join(folder, 'node_modules'), dependenciesOf(folder));
  }
  return [...paths].map((path) => relative(ROOT, path));
}

const launcher = readFileSync(join(import.meta.dirname, 'launcher.sh'), 'utf8');
await mkdir(dirname(TARGET), { recursive: true });
await writeFile(TARGET, launcher.replace('ARCHIVE_LINE', String(launcher.split('\n').length)));
const node = realpathSync(process.execPath);
const options = [
  '--create',
  '--xz',
  '--owner=0',
  '--group=0',
  '--exclude=*.map',
  '--exclude=*.d.ts',
  '--exclude=__pycache__',
];
const tar = execa('tar', [...options, '-C', ROOT, ...contents(), '-C', dirname(node), basename(node)], {
  env: { XZ_OPT: process.env.XZ_OPT ?? '--x86 --lzma2=preset=6 --threads=0' },
  buffer: false,
  stderr: 'inherit',
});
await Promise.all([tar, pipeline(tar.stdout, createWriteStream(TARGET, { flags: 'a' }))]);
console.log(`Wrote ${relative(ROOT, TARGET)}, ${(statSync(TARGET).size / 2 ** 20).toFixed(1)} MiB`);

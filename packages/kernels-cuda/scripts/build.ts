// Builds the addon into build/. It needs a C++ compiler, and nothing of NVIDIA's.
// It reads TENSORLOOM_TARGET, TENSORLOOM_WERROR and CXX as the CPU addon's build does.
import { copyFile, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { chooseTarget } from '../../kernels-cpu/scripts/target.ts';

const SOURCE = 'native/addon.cc';
const ADDON = 'build/tensorloom-cuda.node';
const RECIPE = '.cache/addon-recipe';

async function build(): Promise<void> {
  const { name, toolPrefix } = chooseTarget();
  if (!name.startsWith('linux-')) return console.log(`There is no CUDA for ${name}, so there is no addon to build.`);
  const compiler = process.env.CXX || `${toolPrefix}g++`;
  const flags = [
    ...['-std=c++20', '-O2', '-s', '-fPIC', '-shared', '-pthread', '-fvisibility=hidden', '-Wall', '-Wextra'],
    ...(process.env.TENSORLOOM_WERROR === '1' ? ['-Werror'] : []),
    ...['-DNAPI_VERSION=8', '-DNAPI_CPP_EXCEPTIONS'],
    ...['-isystem', 'node_modules/node-addon-api', '-isystem', 'node_modules/node-api-headers/include'],
  ];
  const recipe = [compiler, ...flags, await readFile(SOURCE, 'utf8')].join('\n');
  if (existsSync(ADDON) && existsSync(RECIPE) && (await readFile(RECIPE, 'utf8')) === recipe) return;
  for (const folder of ['build', '.cache']) await mkdir(folder, { recursive: true });
  // Writing into a library would crash any process that has it loaded.
  await execa(compiler, [...flags, SOURCE, '-o', `${ADDON}.draft`, '-ldl'], { stdio: 'inherit' });
  await rename(`${ADDON}.draft`, ADDON);
  await copyFile('node_modules/node-addon-api/LICENSE.md', 'build/LICENSE.node-addon-api');
  await writeFile(RECIPE, recipe);
  console.log(`Built ${ADDON}`);
}

process.chdir(join(import.meta.dirname, '..'));
await build();

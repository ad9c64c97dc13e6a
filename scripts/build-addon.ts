// Builds the addon of the package in the working directory from its native/addon.cc, which links no library.
// It reads TENSORLOOM_TARGET, TENSORLOOM_WERROR and CXX as the CPU addon's build does.
//
//   build-addon.ts FILE [SYSTEM]    SYSTEM, such as linux, is the only one that has this addon
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { execa } from 'execa';
import { chooseTarget } from '../packages/kernels-cpu/scripts/target.ts';

const SOURCE = 'native/addon.cc';
const RECIPE = '.cache/addon-recipe';

async function build(addon: string, onlySystem = ''): Promise<void> {
  const { name, toolPrefix } = chooseTarget();
  if (!name.startsWith(onlySystem)) return console.log(`There is no ${addon} for ${name}.`);
  const compiler = process.env.CXX || `${toolPrefix}g++`;
  const flags = [
    ...['-std=c++20', '-O2', '-fPIC', '-pthread', '-fvisibility=hidden', '-Wall', '-Wextra'],
    ...(process.env.TENSORLOOM_WERROR === '1' ? ['-Werror'] : []),
    ...['-DNAPI_VERSION=8', '-DNAPI_CPP_EXCEPTIONS'],
    ...['-isystem', 'node_modules/node-addon-api', '-isystem', 'node_modules/node-api-headers/include'],
  ];
  const linkFlags = name.startsWith('darwin-')
    ? ['-bundle', '-undefined', 'dynamic_lookup']
    : ['-s', '-shared', '-Wl,-z,nodelete', '-ldl'];
  const recipe = [compiler, ...flags, ...linkFlags, await readFile(SOURCE, 'utf8')].join('\n');
  if (existsSync(addon) && existsSync(RECIPE) && (await readFile(RECIPE, 'utf8')) === recipe) return;
  for (const folder of ['build', '.cache']) await mkdir(folder, { recursive: true });
  // Writing into a library would crash any process that has it loaded.
  await execa(compiler, [...flags, SOURCE, '-o', `${addon}.draft`, ...linkFlags], { stdio: 'inherit' });
  await rename(`${addon}.draft`, addon);
  await copyFile('node_modules/node-addon-api/LICENSE.md', 'build/LICENSE.node-addon-api');
  await writeFile(RECIPE, recipe);
  console.log(`Built ${addon}`);
}

await build(`build/${process.argv[2]}`, process.argv[3]);

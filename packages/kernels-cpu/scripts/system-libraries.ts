import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Libraries } from './libraries.ts';

const PREFIXES = ['/usr/local', '/opt/homebrew', '/usr'];

/** Each package manager is known by its program, and installs Highway and Eigen with these commands. */
const PACKAGE_MANAGERS = [
  {
    program: '/usr/bin/apt-get',
    needsRoot: true,
    commands: [['update'], ['install', '--yes', 'libhwy-dev', 'libeigen3-dev']],
  },
  { program: '/usr/bin/dnf', needsRoot: true, commands: [['install', '--assumeyes', 'highway-devel', 'eigen3-devel']] },
  { program: '/opt/homebrew/bin/brew', needsRoot: false, commands: [['install', 'highway', 'eigen']] },
  { program: '/usr/local/bin/brew', needsRoot: false, commands: [['install', 'highway', 'eigen']] },
];

/** Highway and Eigen from the system's package manager, installed if they are missing and this user may. */
export async function systemLibraries(): Promise<Libraries> {
  const libraries = findLibraries() ?? (await install().then(findLibraries));
  if (!libraries) throw new Error(`Highway and Eigen were installed, but not under any of ${PREFIXES.join(', ')}.`);
  return libraries;
}

function findLibraries(): Libraries | undefined {
  const highway = PREFIXES.find((prefix) => existsSync(join(prefix, 'include/hwy/highway.h')));
  const eigen = PREFIXES.find((prefix) => existsSync(join(prefix, 'include/eigen3/Eigen/Core')));
  if (!highway || !eigen) return undefined;
  // Naming /usr/include would put it before the C++ library's headers and break their #include_next.
  const isDefault = highway === '/usr';
  return {
    hasOneDnn: false,
    compileFlags: [`-isystem ${eigen}/include/eigen3`, ...(isDefault ? [] : [`-isystem ${highway}/include`])],
    linkFlags: [...(isDefault ? [] : [`-L${highway}/lib`, `-Wl,-rpath,${highway}/lib`]), '-lhwy'],
    bundledFiles: [],
  };
}

async function install(): Promise<void> {
  const manager = PACKAGE_MANAGERS.find(({ program }) => existsSync(program));
  if (!manager) {
    throw new Error('The build needs Highway and Eigen. Install their development packages, or micromamba.');
  }
  if (manager.needsRoot && process.getuid?.() !== 0) {
    const remedy = manager.commands.map((args) => `sudo ${manager.program} ${args.join(' ')}`).join(' && ');
    throw new Error(`The build needs Highway and Eigen. Install micromamba, or run: ${remedy}`);
  }
  console.log(`Installing Highway and Eigen with ${manager.program}`);
  for (const args of manager.commands) await execa(manager.program, args, { stdio: 'inherit' });
}

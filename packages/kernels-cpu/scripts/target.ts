/** The platform that the addon is built for. */
export interface Target {
  /** As Node.js names it, such as linux-x64. */
  name: string;
  isCross: boolean;
  /** Goes before the names of the compiler and of strip. */
  toolPrefix: string;
  compileFlags: string[];
}

const HOST = `${process.platform}-${process.arch}`;
const CROSS_TOOL_PREFIXES: Partial<Record<string, string>> = { 'linux-arm64': 'aarch64-linux-gnu-' };

/** NEON alone: the kernels keep vectors in arrays, which SVE's have no size for. */
const ARM_FLAGS = ['-DHWY_COMPILE_ONLY_STATIC', '-Wno-psabi'];

export function chooseTarget(): Target {
  if (process.platform === 'win32') throw new Error('The addon does not build on Windows. Use WSL 2.');
  const name = process.env.TENSORLOOM_TARGET || HOST;
  const isCross = name !== HOST;
  const toolPrefix = isCross ? CROSS_TOOL_PREFIXES[name] : '';
  if (toolPrefix === undefined) {
    const known = new Set([HOST, ...Object.keys(CROSS_TOOL_PREFIXES)]);
    throw new Error(`TENSORLOOM_TARGET must be ${[...known].join(' or ')}, got ${name}.`);
  }
  return { name, isCross, toolPrefix, compileFlags: name.endsWith('-arm64') ? ARM_FLAGS : [] };
}

import { existsSync } from 'node:fs';
import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import picomatch from 'picomatch';
import satisfies from 'spdx-satisfies';
import type { LicenceRules } from '../config/schema.ts';
import { listFiles, readJson, writeText } from '../files.ts';
import { findBinaries } from '../packages/binary.ts';
import { dependencyClosure } from '../workspace/dependency-graph.ts';
import { mainPackage, type Package, type Workspace } from '../workspace/workspace.ts';

const INLINED_FILE = /^\/\/ (\S*node_modules\/(?:@[^/\s]+\/)?[^/\s]+)\/\S+$/gm;
const ENTRY = /^- `(.+)`: (.+)$/gm;

/** The libraries that esbuild has copied into a package's code. It puts a comment with the path before each file. */
async function inlinedLibraries({ folder }: Package): Promise<Package[]> {
  const dist = join(folder, 'dist');
  const scripts = existsSync(dist) ? (await listFiles(dist)).filter(({ path }) => /\.[cm]?js$/.test(path)) : [];
  const folders = new Set<string>();
  for (const { path } of scripts) {
    const code = await readFile(join(dist, path), 'utf8');
    for (const [, library] of code.matchAll(INLINED_FILE)) folders.add(join(folder, library));
  }
  return Promise.all(
    [...folders].map(async (at) => ({ folder: at, manifest: await readJson(join(at, 'package.json')) })),
  );
}

/** Licences by name. A platform package goes under the notice of its parent, so the list is the same on any machine. */
async function bundledNpmPackages(workspace: Workspace, rules: LicenceRules): Promise<Map<string, string>> {
  const own = new Set(workspace.packages.map(({ manifest }) => manifest.name));
  const inRuntime = (await dependencyClosure(mainPackage(workspace))).flatMap(({ installed }) => installed ?? []);
  const inlined = (await Promise.all(workspace.packages.map(inlinedLibraries))).flat();
  const entries = [...inRuntime, ...inlined]
    .filter(({ manifest }) => !own.has(manifest.name) && !manifest.os && !manifest.cpu)
    .map(({ manifest: { name, license } }): [string, string] => [name, rules.declared[name] ?? license ?? 'unknown']);
  return new Map(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function nativeLicences(rules: LicenceRules): [string, string][] {
  return Object.entries(rules.native).map(([name, { licence }]) => [name, licence]);
}

export async function writeNotices(workspace: Workspace): Promise<void> {
  const rules = workspace.config.checks.licences;
  if (rules === undefined) return;
  const list = (entries: Iterable<[string, string]>): string =>
    [...entries].map(([name, licence]) => `- \`${name}\`: ${licence}`).join('\n');
  const parts = [
    '# Third-party notices',
    '## Native libraries',
    'These are in the platform packages, where their licences lie beside the binaries.',
    list(nativeLicences(rules)),
    '## npm packages',
    'These are in the runtime tarballs, each in its own folder under `node_modules`.',
    list(await bundledNpmPackages(workspace, rules)),
  ];
  await writeText(join(workspace.root, rules.file), `${parts.filter(Boolean).join('\n\n')}\n`);
}

function isAllowed(licence: string, allowed: string[]): boolean {
  try {
    return satisfies(licence, allowed);
  } catch {
    // It is not an SPDX expression.
    return false;
  }
}

async function checkNoticesFile(workspace: Workspace, rules: LicenceRules): Promise<string[]> {
  const path = join(workspace.root, rules.file);
  const text = existsSync(path) ? await readFile(path, 'utf8') : '';
  const noticed = new Map([...text.matchAll(ENTRY)].map(([, name, licence]) => [name, licence]));
  const bundled = new Map([...nativeLicences(rules), ...(await bundledNpmPackages(workspace, rules))]);
  const problems: string[] = [];
  for (const [name, licence] of bundled) {
    if (!isAllowed(licence, rules.allowed)) {
      problems.push(
        `${name} is under ${licence}, which is not allowed. See \`allowed\` and \`declared\` in the config.`,
      );
    }
    if (noticed.get(name) !== licence && !rules.allowMissing.includes(name)) {
      problems.push(`${rules.file} lacks ${name} (${licence}). Run \`tensorloom-ci refresh\`.`);
    }
  }
  for (const name of noticed.keys()) {
    if (bundled.has(name) || rules.allowSurplus.includes(name)) continue;
    problems.push(`${rules.file} names ${name}, which is not bundled. Run \`tensorloom-ci refresh\`.`);
  }
  return problems;
}

/** Each library in a native build has its licence beside it, and each licence there belongs to something. */
async function checkNativeBuild({ folder, manifest }: Package, rules: LicenceRules): Promise<string[]> {
  const build = manifest.prebuilt && join(folder, manifest.prebuilt.folder);
  if (!build || !existsSync(build)) return [];
  const libraries = (await findBinaries(build)).map(({ path }) => path).filter((path) => !path.endsWith('.node'));
  const names = await readdir(build);
  const components = Object.values(rules.native);
  const problems: string[] = [];
  const expected = new Set(
    components.flatMap((component) => (component.libraries.length === 0 ? component.notices : [])),
  );
  for (const library of libraries) {
    const component = components.find((candidate) => picomatch.isMatch(library, candidate.libraries));
    if (component === undefined) problems.push(`bundles ${library}, which is not under checks.licences.native.`);
    for (const notice of component?.notices ?? []) {
      if (!names.includes(notice)) problems.push(`bundles ${library} without ${notice}.`);
      expected.add(notice);
    }
  }
  const surplus = names.filter((name) => name.startsWith('LICENSE.') && !expected.has(name));
  problems.push(...surplus.map((name) => `holds ${name}, which belongs to nothing that it bundles.`));
  return problems.map((problem) => `${manifest.name} ${problem}`);
}

export async function checkLicences(workspace: Workspace): Promise<string[]> {
  const rules = workspace.config.checks.licences;
  if (rules === undefined) return [];
  const native = await Promise.all(workspace.packages.map((each) => checkNativeBuild(each, rules)));
  return [...(await checkNoticesFile(workspace, rules)), ...native.flat()];
}

import { readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import ts from 'typescript';
import { dependenciesOf, type Manifest } from '../workspace/workspace.ts';
import type { Tarball } from './tarball.ts';

/** `require`, `createRequire(url)`, the `resolve` of either, and `import`. A bundler may number the names. */
const LOADER = /^(import|(__)?require\d*|.*createRequire\d*\)?\(.*\))(\.resolve)?$/;

function specifierOf(node: ts.Node, source: ts.SourceFile): ts.Node | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) return node.argument.literal;
  if (!ts.isCallExpression(node) || node.arguments.length !== 1 || !ts.isStringLiteral(node.arguments[0]))
    return undefined;
  return LOADER.test(node.expression.getText(source)) ? node.arguments[0] : undefined;
}

function importsOf(path: string, text: string): Set<string> {
  const source = ts.createSourceFile(path, text, ts.ScriptTarget.Latest);
  const found = new Set<string>();
  const visit = (node: ts.Node): void => {
    const specifier = specifierOf(node, source);
    if (specifier && ts.isStringLiteral(specifier)) found.add(specifier.text);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found;
}

/** Every path in an `exports` or `bin` field, or every one under the condition `only`. */
export function targetsOf(field: unknown, only?: string): string[] {
  if (typeof field === 'string') return only === undefined ? [field] : [];
  return Object.entries(field ?? {}).flatMap(([key, value]) => targetsOf(value, key === only ? undefined : only));
}

function isPacked(target: string, fromTypes: boolean, packed: ReadonlySet<string>): boolean {
  const path = posix.normalize(target);
  const stem = path.replace(/(\.d)?\.([cm]?)[jt]s$/, '');
  const candidates = fromTypes
    ? [`${stem}.d.ts`, `${stem}.d.cts`, `${stem}.d.mts`, `${stem}/index.d.ts`]
    : [`${path}.js`, `${path}/index.js`];
  return [path, ...candidates].some((candidate) => packed.has(candidate));
}

function isDeclared(specifier: string, manifest: Manifest, fromTypes: boolean): boolean {
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const declared = [manifest.name, ...dependenciesOf(manifest)];
  return (
    declared.includes(name) || (fromTypes && declared.includes(`@types/${name.replace('@', '').replace('/', '__')}`))
  );
}

/** What the manifest points to is packed, and what packed code imports is packed or depended on. */
export async function checkPackedImports({ folder, files, manifest }: Tarball): Promise<string[]> {
  const packed = new Set(files.map(({ path }) => path));
  const problems = targetsOf([manifest.main, manifest.types, manifest.bin, manifest.exports])
    .filter((target) => !target.includes('*') && !isPacked(target, false, packed))
    .map((target) => `package.json points to ${target}, which is not packed.`);
  const ownImports = (manifest.imports ?? {}) as Record<string, unknown>;

  for (const path of [...packed].filter((name) => /\.([cm]?js|d\.[cm]?ts)$/.test(name))) {
    const fromTypes = path.endsWith('ts');
    const isCovered = (specifier: string): boolean => {
      if (specifier.startsWith('.')) return isPacked(posix.join(posix.dirname(path), specifier), fromTypes, packed);
      if (!specifier.startsWith('#')) return isBuiltin(specifier) || isDeclared(specifier, manifest, fromTypes);
      const types = fromTypes ? targetsOf(ownImports[specifier], 'types') : [];
      const targets = types.length > 0 ? types : targetsOf(ownImports[specifier]);
      return targets.length > 0 && targets.every((target) => isPacked(target, fromTypes, packed));
    };
    for (const specifier of importsOf(path, await readFile(join(folder, path), 'utf8'))) {
      if (!isCovered(specifier))
        problems.push(`${path} imports ${specifier}, which is neither packed nor a dependency.`);
    }
  }
  return [...new Set(problems)].map((problem) => `${manifest.name}: ${problem}`);
}

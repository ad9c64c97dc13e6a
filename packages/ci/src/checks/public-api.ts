import { existsSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import ts from 'typescript';
import { CiError } from '../failure.ts';
import type { Package } from '../workspace/workspace.ts';

const TYPE_FORMAT = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

/** Where a type is declared is not part of the API, and may differ between machines. */
function withoutPaths(text: string): string {
  return text.replaceAll(/import\("([^"]*)"[^)]*\)(\.?)/g, (_, path: string, dot: string) =>
    dot ? '' : basename(path),
  );
}

function print(node: ts.Node): string {
  const text = withoutPaths(printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()));
  return text.replace(/^(export |declare |default )+/, '').replaceAll(/\s+/g, ' ');
}

function isPublic(member: ts.ClassElement | ts.TypeElement): boolean {
  const isPrivate = (ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Private) !== 0;
  return !isPrivate && !(member.name && ts.isPrivateIdentifier(member.name));
}

/** One line for a declaration, and one for each member, so that a change shows as the lines it touches. */
function describeDeclaration(name: string, declaration: ts.Declaration): string[] {
  if (!ts.isClassDeclaration(declaration) && !ts.isInterfaceDeclaration(declaration)) {
    const text = print(declaration).replace(/;$/, '');
    const afterName = text.replace(
      /^(function |type |enum |namespace )?[\w$]+/,
      (_, keyword = 'const ') => keyword + name,
    );
    return [afterName];
  }
  const parameters = declaration.typeParameters ? `<${declaration.typeParameters.map(print).join(', ')}>` : '';
  const keyword = ts.isClassDeclaration(declaration) ? 'class' : 'interface';
  const heading = [
    keyword,
    name + parameters,
    ...(declaration.heritageClauses ?? []).map((clause) => print(clause).trim()),
  ];
  const members = [...declaration.members].filter(isPublic).map((member) => `  ${print(member).replace(/;$/, '')}`);
  return [heading.join(' '), ...members];
}

class ApiReader {
  readonly #checker: ts.TypeChecker;

  constructor(
    readonly program: ts.Program,
    readonly packages: readonly Package[],
  ) {
    this.#checker = program.getTypeChecker();
  }

  describePackage(own: Package): string[] {
    const entry = this.program.getSourceFile(typesOf(own)) as ts.SourceFile;
    return this.#describeModule(this.#checker.getSymbolAtLocation(entry), '', own);
  }

  #ownerOf(declaration: ts.Declaration): Package | undefined {
    const file = resolve(declaration.getSourceFile().fileName);
    return this.packages.find(({ folder }) => file.startsWith(folder + sep));
  }

  #describeModule(module: ts.Symbol | undefined, prefix: string, own: Package): string[] {
    const exported = module ? this.#checker.getExportsOfModule(module) : [];
    return exported
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((symbol) => this.#describeExport(symbol, prefix + symbol.name, own));
  }

  #describeExport(exported: ts.Symbol, name: string, own: Package): string[] {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? this.#checker.getAliasedSymbol(exported) : exported;
    const declarations = symbol.declarations ?? [];
    const owner = declarations.length > 0 ? this.#ownerOf(declarations[0]) : undefined;
    if (owner !== own) return [`${name} from ${owner?.manifest.name ?? 'a library'}`];
    if (symbol.flags & ts.SymbolFlags.ValueModule && declarations.some(ts.isSourceFile)) {
      return this.#describeModule(symbol, `${name}.`, own);
    }
    const lines = declarations.flatMap((declaration) => describeDeclaration(name, declaration));
    const isDerived = symbol.flags & ts.SymbolFlags.Variable && /\btypeof\b/.test(lines[0]);
    return isDerived ? [...lines, ...this.#describeProperties(symbol)] : lines;
  }

  /** The declaration of a value whose type is derived with `typeof` does not show what it holds. */
  #describeProperties(symbol: ts.Symbol): string[] {
    const checker = this.#checker;
    const lines = checker.getPropertiesOfType(checker.getTypeOfSymbol(symbol)).map((property) => {
      const type = checker.typeToString(checker.getTypeOfSymbol(property), undefined, TYPE_FORMAT);
      return `  ${property.name}: ${withoutPaths(type)}`;
    });
    return lines.sort();
  }
}

function typesOf({ folder, manifest }: Package): string {
  const path = join(folder, manifest.types as string);
  if (!existsSync(path))
    throw new CiError(`The API of ${manifest.name} is read from ${path}. Build the package first.`);
  return path;
}

/** The lines that describe each typed package's exports, from its declaration files. */
export function describePublicApi(packages: readonly Package[]): Map<string, string[]> {
  const typed = packages.filter(({ manifest }) => manifest.types !== undefined);
  const program = ts.createProgram(typed.map(typesOf), {
    module: ts.ModuleKind.NodeNext,
    strict: true,
    types: [],
    lib: ['lib.esnext.d.ts'],
  });
  const reader = new ApiReader(program, typed);
  return new Map(typed.map((each) => [each.manifest.name, reader.describePackage(each)]));
}

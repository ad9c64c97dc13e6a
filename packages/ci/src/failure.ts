/** Something that the user can mend. The command prints the message alone, and exits with `exitCode`. */
export class CiError extends Error {
  override readonly name = 'CiError';

  constructor(
    message: string,
    readonly exitCode = 1,
  ) {
    super(message);
  }
}

export function listed(lines: readonly string[]): string {
  return lines.map((line) => `  ${line.replaceAll('\n', '\n    ')}`).join('\n');
}

export function failIfAny(problems: readonly string[], title: string, exitCode?: number): void {
  if (problems.length > 0) throw new CiError(`${title}:\n${listed(problems)}`, exitCode);
}

/** The entry of a table that the user named. */
export function lookUp<Value>(table: Record<string, Value>, name: string, kind: string): Value {
  if (Object.hasOwn(table, name)) return table[name];
  throw new CiError(`There is no ${kind} named '${name}'. Choose from ${Object.keys(table).join(', ') || 'none'}.`);
}

import { withFolders } from './links.ts';

/** No two files or folders would be one on macOS or Windows. */
export function checkCaseClashes(files: readonly string[]): string[] {
  const firstSpellings = new Map<string, string>();
  const problems: string[] = [];
  for (const path of withFolders(files)) {
    const folded = path.normalize().toLowerCase();
    const first = firstSpellings.get(folded);
    if (first === undefined) firstSpellings.set(folded, path);
    else problems.push(`${first} and ${path} differ only by case.`);
  }
  return problems;
}

import { existsSync } from 'node:fs';
import { readFile, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { diffLines } from 'diff';
import { writeText } from '../files.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { describePublicApi } from './public-api.ts';

const SUFFIX = '.api.txt';
const LINES_SHOWN = 20;

/** The text that each snapshot should have. That of a package which is gone is undefined. */
async function expectedSnapshots({ root, config, packages }: Workspace): Promise<Map<string, string | undefined>> {
  const folder = config.checks.apiSnapshots;
  const snapshots = new Map<string, string | undefined>();
  if (folder === undefined) return snapshots;
  const existing = existsSync(join(root, folder)) ? await readdir(join(root, folder)) : [];
  for (const name of existing) if (name.endsWith(SUFFIX)) snapshots.set(`${folder}/${name}`, undefined);
  for (const [name, lines] of describePublicApi(packages)) {
    snapshots.set(`${folder}/${name.replace('@', '').replace('/', '-')}${SUFFIX}`, `${lines.join('\n')}\n`);
  }
  return snapshots;
}

export async function writeApiSnapshots(workspace: Workspace): Promise<void> {
  for (const [file, text] of await expectedSnapshots(workspace)) {
    const path = join(workspace.root, file);
    await (text === undefined ? rm(path) : writeText(path, text));
  }
}

/** The public API is the one that was reviewed. */
export async function checkApiSnapshots(workspace: Workspace): Promise<string[]> {
  const problems: string[] = [];
  for (const [file, text = ''] of await expectedSnapshots(workspace)) {
    const path = join(workspace.root, file);
    const reviewed = existsSync(path) ? await readFile(path, 'utf8') : '';
    const changes = diffLines(reviewed, text, { stripTrailingCr: true })
      .filter(({ added, removed }) => added || removed)
      .flatMap(({ added, value }) =>
        value
          .trimEnd()
          .split('\n')
          .map((line) => `${added ? '+' : '-'} ${line}`),
      );
    if (changes.length === 0) continue;
    const rest = changes.length > LINES_SHOWN ? [`and ${changes.length - LINES_SHOWN} more lines`] : [];
    const title = `The API differs from ${file}. If that is meant, run \`tensorloom-ci refresh\`.`;
    problems.push([title, ...changes.slice(0, LINES_SHOWN), ...rest].join('\n'));
  }
  return problems;
}

import { Argument, type Command } from 'commander';
import { FULL_CHECKS, refresh, runChecks } from '../checks/all.ts';
import { failIfAny } from '../failure.ts';
import { updateLockfile } from '../lockfile/update.ts';
import type { Workspace } from '../workspace/workspace.ts';

export function addCheckCommands(program: Command, open: () => Promise<Workspace>): void {
  program
    .command('check [names...]')
    .description(`run all checks, or some of: ${Object.keys(FULL_CHECKS).join(', ')}`)
    .option('--changed', 'only lint the files that differ from the base branch')
    .action(async (names: string[], { changed }: { changed?: boolean }) => {
      const found = await runChecks(await open(), { names, changed });
      failIfAny(Object.values(found).flat(), 'The checks found problems');
    });

  program
    .command('refresh')
    .description("write the API snapshots, the licence notices and the README's status table")
    .action(async () => refresh(await open()));

  program
    .command('update-lockfile')
    .description('resolve everything afresh, or move only the packages that a release may')
    .addArgument(new Argument('<mode>').choices(['full', 'release']))
    .action(async (mode: 'full' | 'release') => {
      const { added, removed } = await updateLockfile(await open(), mode);
      const lines = [...removed.map((key) => `- ${key}`), ...added.map((key) => `+ ${key}`)];
      console.log(lines.join('\n') || 'Nothing moved.');
    });
}

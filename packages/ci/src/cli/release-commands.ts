import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { buildArtifacts, bundleRuntime } from '../packages/artifacts.ts';
import { promote } from '../release/promote.ts';
import type { Credentials } from '../release/publish.ts';
import { rehearse } from '../release/rehearse.ts';
import { stage } from '../release/staging.ts';
import { currentCommit } from '../workspace/git.ts';
import type { Workspace } from '../workspace/workspace.ts';

interface PromoteFlags {
  registry?: string;
  tokenFile?: string;
  trusted?: boolean;
}

function credentialsOf({ tokenFile, trusted }: PromoteFlags): Credentials | undefined {
  if (tokenFile !== undefined) return { tokenFile };
  return trusted ? { trusted } : undefined;
}

export function addReleaseCommands(program: Command, open: () => Promise<Workspace>): void {
  program
    .command('pack')
    .description('pack, audit and install the built packages, and write their tarballs and a runtime tarball')
    .option('--no-verify', 'skip the checks, for tarballs that stay on machines like this one')
    .action(async (options: { verify: boolean }) => buildArtifacts(await open(), options));

  program
    .command('bundle <folder>')
    .description('replace a folder with the main package and all that it depends on')
    .action(async (folder: string) => bundleRuntime(await open(), resolve(folder)));

  program
    .command('stage')
    .description('add the tarballs to those staged for this commit')
    .action(async () => {
      const workspace = await open();
      await stage(workspace, await currentCommit(workspace.root));
    });

  program
    .command('promote')
    .description('archive and publish what is staged for this commit; a dry run without credentials')
    .option('--registry <url>', "another registry than npm's configured one")
    .option('--token-file <path>', 'a file that holds an npm token')
    .addOption(new Option('--trusted', 'use trusted publishing, with provenance').conflicts('tokenFile'))
    .action(async (flags: PromoteFlags) => {
      const workspace = await open();
      const commit = await currentCommit(workspace.root);
      await promote(workspace, { commit, registry: flags.registry, credentials: credentialsOf(flags) });
    });

  program
    .command('rehearse [projects...]')
    .description('release to a Verdaccio on loopback, and use the packages from it in new projects')
    .action(async (projects: string[]) => rehearse(await open(), projects));
}

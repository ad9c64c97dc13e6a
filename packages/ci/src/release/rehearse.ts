import { readdir } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import pMap from 'p-map';
import { HOST_PLATFORM, nodeMajors } from '../config/environment.ts';
import type { RehearsalSettings } from '../config/schema.ts';
import { CiError, failIfAny, lookUp } from '../failure.ts';
import { inTemporaryFolder, writeJson } from '../files.ts';
import { buildArtifacts, outputFolder } from '../packages/artifacts.ts';
import { run } from '../programs.ts';
import { currentCommit } from '../workspace/git.ts';
import { nextVersion } from '../workspace/versions.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { pathsForNode, runProject } from './projects.ts';
import { promote } from './promote.ts';
import { configuredRegistry, publish } from './publish.ts';
import { readStaged, stage, type StagedRelease } from './staging.ts';
import { startRegistry, type LocalRegistry } from './verdaccio.ts';

/** The next release, for this machine's platform, with all that it writes under `scratch`. */
async function releaseUnder(scratch: string, workspace: Workspace): Promise<Workspace> {
  const environment = {
    ...workspace.environment,
    TLCI_VERSION: workspace.environment.TLCI_VERSION || (await nextVersion(workspace)),
    TLCI_DIST_TAG: 'latest',
    TLCI_PLATFORM: HOST_PLATFORM,
    TLCI_RELEASE_PLATFORMS: '',
    TLCI_OUTPUT_DIR: join(scratch, 'output'),
    TLCI_STAGING_DIR: join(scratch, 'staging'),
    TLCI_ARCHIVE_DIR: join(scratch, 'archive'),
    TLCI_ARCHIVE: '1',
    TLCI_PUBLISH: '1',
  };
  return { ...workspace, environment };
}

async function installTools({ verdaccio, tools }: RehearsalSettings, folder: string): Promise<void> {
  await writeJson(join(folder, 'package.json'), { private: true });
  const options = ['--ignore-scripts', '--no-audit', '--no-fund'];
  await run('npm', ['install', ...options, `verdaccio@${verdaccio}`, ...tools], { cwd: folder });
}

/** A dry run, a run that stops after one package, and a rerun, which must publish exactly the rest. */
async function publishInTwoRuns(
  release: Workspace,
  commit: string,
  staged: StagedRelease,
  local: LocalRegistry,
): Promise<void> {
  const target = { registry: local.url, credentials: { tokenFile: local.tokenFile } };
  await promote({ ...release, log: () => undefined }, { commit, registry: local.url });
  const first = await publish(staged.packages.slice(0, 1), { ...target, distTag: 'latest', log: release.log });
  const published = [...first, ...(await promote(release, { commit, ...target }))];
  const expected = staged.packages.map(({ manifest }) => manifest.name);
  if (published.join() !== expected.join()) {
    throw new CiError(`The two runs had to publish ${expected.join(', ')}, and published ${published.join(', ')}.`);
  }
}

async function projectVariables(release: Workspace): Promise<Record<string, string>> {
  const [runtime] = await readdir(outputFolder(release, 'runtime'));
  return {
    VERSION: release.environment.TLCI_VERSION,
    PACKAGES: release.packages.map(({ manifest }) => manifest.name).join(' '),
    TARBALLS: outputFolder(release, 'packages'),
    RUNTIME: outputFolder(release, 'runtime', runtime),
    GIT_URL: `git+${pathToFileURL(release.root).href}`,
  };
}

/**
 * Releases the built packages to a Verdaccio on loopback, and uses them from there in new projects: those named, or all
 * that are not slow. It changes nothing in the repository.
 */
export function rehearse(workspace: Workspace, projectNames: readonly string[] = []): Promise<void> {
  const settings = workspace.config.rehearsal;
  if (settings === undefined) throw new CiError('A rehearsal needs a `rehearsal` section in the config.');
  const quick = Object.keys(settings.projects).filter((name) => !settings.projects[name].slow);
  const names = projectNames.length > 0 ? projectNames : quick;
  for (const name of names) lookUp(settings.projects, name, 'project');

  return inTemporaryFolder(async (scratch) => {
    const release = await releaseUnder(scratch, workspace);
    const commit = await currentCommit(release.root);
    const modules = join(scratch, 'tools/node_modules');
    const prepared = await Promise.allSettled([buildArtifacts(release), installTools(settings, join(modules, '..'))]);
    for (const result of prepared) if (result.status === 'rejected') throw result.reason;
    await stage(release, commit);
    const staged = await readStaged(release, commit);

    // Projects run side by side, so what they share is installed first.
    const needsEveryNode = names.some((name) => settings.projects[name].everyNode);
    for (const major of needsEveryNode ? nodeMajors(release.config) : []) await pathsForNode(release.root, major);

    const local = await startRegistry({
      program: join(modules, 'verdaccio/bin/verdaccio'),
      folder: join(scratch, 'registry'),
      ownPackages: staged.packages.map(({ manifest }) => manifest.name),
      uplink: await configuredRegistry(scratch),
    });
    try {
      await publishInTwoRuns(release, commit, staged, local);
      const variables = { ...(await projectVariables(release)), TOOLS: modules };
      const shared = { settings, scratch, registry: local.url, tools: join(modules, '.bin'), variables };
      const problems = await pMap(names, (name) => runProject(release, shared, name), {
        concurrency: availableParallelism(),
      });
      failIfAny(problems.flat(), 'The release does not work');
    } finally {
      await local.stop();
    }
  });
}

import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { nodeMajors } from '../config/environment.ts';
import type { RehearsalSettings } from '../config/schema.ts';
import { CiError } from '../failure.ts';
import { condaPrograms, run, runShell } from '../programs.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** What every project of a rehearsal shares. */
export interface Venue {
  settings: RehearsalSettings;
  scratch: string;
  registry: string;
  /** The folder of the tools' programs. */
  tools: string;
  /** For the projects' commands. */
  variables: Record<string, string>;
}

/** Folders to put before the PATH so that `node` is of this major. */
export async function pathsForNode(root: string, major: number): Promise<string[]> {
  const current = await run('node', ['--version'], { cwd: root });
  return current.startsWith(`v${major}.`) ? [] : [await condaPrograms(root, `nodejs=${major}`)];
}

/** Runs a project's commands in a folder that starts with no package installed, and gives a line for each failure. */
export async function runProject({ root, config, log }: Workspace, venue: Venue, name: string): Promise<string[]> {
  const { template, projects } = venue.settings;
  const project = projects[name];
  // A rehearsed version has other contents each time, so it must not stay in the user's caches.
  const throughRegistry = {
    npm_config_registry: venue.registry,
    npm_config_cache: join(venue.scratch, 'npm-cache'),
    npm_config_cache_dir: join(venue.scratch, 'pnpm-cache'),
    npm_config_store_dir: join(venue.scratch, 'pnpm-store'),
  };
  const quiet = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_update_notifier: 'false' };
  const env = { ...venue.variables, ...quiet, ...(project.registry && throughRegistry) };

  const problems: string[] = [];
  for (const major of project.everyNode ? nodeMajors(config) : [undefined]) {
    const cwd = join(venue.scratch, 'projects', `${name}-${major ?? 'default'}`);
    await (template ? cp(join(root, template), cwd, { recursive: true }) : mkdir(cwd, { recursive: true }));
    const options = { cwd, env, paths: [...(major ? await pathsForNode(root, major) : []), venue.tools] };
    const title = `${name}, on Node ${await run('node', ['--print', 'process.versions.node'], options)}`;
    const start = performance.now();
    try {
      for (const command of project.run) await runShell(command, options);
      log(`passed  ${title} (${((performance.now() - start) / 1000).toFixed(1)} s)`);
    } catch (error) {
      if (!(error instanceof CiError)) throw error;
      log(`FAILED  ${title}`);
      problems.push(`${title}: ${error.message}`);
    }
  }
  return problems;
}

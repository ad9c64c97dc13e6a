import { appendFile } from 'node:fs/promises';
import { readJson } from '../files.ts';
import type { JobFacts } from '../reports/job-page.ts';
import type { Plan, Trigger } from './plan.ts';

type Variables = Record<string, string | undefined>;

interface Payload {
  pull_request?: { number: number; labels: { name: string }[] };
  repository?: { fork?: boolean };
}

/** What GitHub Actions says of the run. Elsewhere, each part is undefined. */
export async function githubTrigger(variables: Variables): Promise<Partial<Trigger>> {
  const payload = variables.GITHUB_EVENT_PATH ? await readJson<Payload>(variables.GITHUB_EVENT_PATH) : {};
  return {
    event: variables.GITHUB_EVENT_NAME,
    ref: variables.GITHUB_REF,
    repository: variables.GITHUB_REPOSITORY,
    labels: payload.pull_request?.labels.map(({ name }) => name),
    pullRequest: payload.pull_request?.number,
    fork: payload.repository?.fork,
  };
}

export function githubRepositoryUrl({
  GITHUB_SERVER_URL: server,
  GITHUB_REPOSITORY: name,
}: Variables): string | undefined {
  return server && name ? `${server}/${name}` : undefined;
}

export async function githubJobFacts(variables: Variables): Promise<Pick<JobFacts, 'id' | 'pullRequest' | 'url'>> {
  const [repository, id] = [githubRepositoryUrl(variables), variables.GITHUB_RUN_ID];
  const { pullRequest } = await githubTrigger(variables);
  return { id, pullRequest, url: repository && id && `${repository}/actions/runs/${id}` };
}

/** Gives later jobs the plan, as the step's output `plan`. */
export async function writeGithubOutput(plan: Plan, { GITHUB_OUTPUT: file }: Variables): Promise<void> {
  if (file) await appendFile(file, `plan=${JSON.stringify(plan)}\n`);
}

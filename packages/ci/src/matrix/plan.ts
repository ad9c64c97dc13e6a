import picomatch from 'picomatch';
import semver from 'semver';
import { isOn, nodeMajors, resolveEnvironment } from '../config/environment.ts';
import type { Config, JobTemplate } from '../config/schema.ts';
import { CiError, lookUp } from '../failure.ts';
import { nightlyVersion } from '../workspace/versions.ts';

/** What started a run, in GitHub's terms. */
export interface Trigger {
  event: string;
  /** Such as refs/heads/main or refs/tags/v1.2.0. */
  ref: string;
  commit: string;
  date: Date;
  labels?: readonly string[];
  pullRequest?: number;
  /** As owner/name. */
  repository?: string;
  /** Whether the run is in a fork of the repository. */
  fork?: boolean;
  /** Asks for the extended jobs in place of the event's own. */
  extended?: boolean;
}

export interface Versions {
  /** In the manifests. */
  current: string;
  /** Once the waiting changesets are applied. */
  next: string;
  /** The repository's git tags. */
  tags?: readonly string[];
}

export interface Job {
  name: string;
  pipeline: string;
  /** Comma-separated, as `TLCI` takes them. */
  layers: string;
  runner: string;
  node: string;
  /** The image to run in, or empty. */
  container: string;
}

export interface Plan {
  jobs: Job[];
  checkout: string;
  version: string;
  distTag: string;
  publish: boolean;
  /** For the workflow that builds the image. */
  image: { tags: string[]; push: boolean };
}

const EVENTS = ['pull_request', 'push', 'schedule', 'workflow_dispatch'];

function imageName({ repository = 'local' }: Trigger): string {
  return `ghcr.io/${repository.toLowerCase()}/build`;
}

function expandJobs(config: Config, trigger: Trigger, templates: readonly JobTemplate[]): Job[] {
  const majors = nodeMajors(config);
  return templates.flatMap(({ pipeline, layers, everyNode }) => {
    lookUp(config.pipelines, pipeline, 'pipeline');
    return (everyNode ? majors : majors.slice(0, 1)).map((major) => {
      const names = [`node${major}`, ...layers];
      const environment = resolveEnvironment(config, names);
      const { TLCI_RUNNER: runner, TLCI_NODE: node } = environment;
      if (runner === '') throw new CiError(`A job needs a layer that sets TLCI_RUNNER, got ${names.join(', ')}.`);
      const container = isOn(environment, 'TLCI_CONTAINER') ? `${imageName(trigger)}:latest` : '';
      return { name: [pipeline, ...names].join('-'), pipeline, layers: names.join(','), runner, node, container };
    });
  });
}

function planImage({ matrix }: Config, trigger: Trigger, { current }: Versions): Plan['image'] {
  const name = imageName(trigger);
  if (trigger.event === 'pull_request') {
    const push = !trigger.fork && (trigger.labels ?? []).includes(matrix.imageLabel);
    return { tags: [`${name}:pr-${trigger.pullRequest}`], push };
  }
  const tags = [`${name}:latest`, `${name}:${semver.major(current)}.${semver.minor(current)}`];
  return { tags, push: !trigger.fork && trigger.ref === `refs/heads/${matrix.baseBranch}` };
}

/** A fix to an older line must not become what `npm install` gives. */
function distTagOf(version: string, tags: readonly string[] = []): string {
  if (semver.prerelease(version)) return 'next';
  const isSuperseded = tags.some((tag) => semver.valid(tag) && !semver.prerelease(tag) && semver.gt(tag, version));
  return isSuperseded ? `release-${semver.major(version)}.${semver.minor(version)}` : 'latest';
}

/** Decides all that a workflow would otherwise decide in YAML. */
export function planRun(config: Config, trigger: Trigger, versions: Versions): Plan {
  const { event, ref, labels = [] } = trigger;
  if (!EVENTS.includes(event)) throw new CiError(`The event must be one of ${EVENTS.join(', ')}, got ${event}.`);
  const { matrix } = config;
  const jobsOf = (templates: JobTemplate[]): Job[] => expandJobs(config, trigger, templates);
  const nothing: Plan = {
    jobs: [],
    checkout: trigger.commit,
    version: versions.current,
    distTag: distTagOf(versions.current, versions.tags),
    publish: false,
    image: planImage(config, trigger, versions),
  };

  if (event === 'pull_request') {
    const extra = Object.entries(matrix.labelled).flatMap(([label, jobs]) => (labels.includes(label) ? jobs : []));
    return { ...nothing, jobs: jobsOf([...matrix.change, ...extra]) };
  }
  if (trigger.fork) return nothing;
  if (trigger.extended) return { ...nothing, jobs: jobsOf(matrix.extended) };
  if (ref.startsWith('refs/tags/')) {
    if (ref !== `refs/tags/v${versions.current}`) {
      const rule = `A release's tag must be v${versions.current}, the version in the manifests`;
      throw new CiError(`${rule}, got ${ref}. Run \`changeset version\`, commit, and tag that commit.`);
    }
    return { ...nothing, jobs: jobsOf(matrix.release), publish: true };
  }
  if (picomatch.isMatch(ref, `refs/heads/${matrix.releaseBranches}`)) {
    return { ...nothing, jobs: jobsOf(matrix.release) };
  }
  if (event === 'push') return { ...nothing, jobs: jobsOf(matrix.change) };

  const nightlyRef = `refs/heads/${matrix.nightlyBranch}`;
  return {
    ...nothing,
    jobs: jobsOf(matrix.nightly),
    // A branch can move while jobs wait, so they get its commit where that is known.
    checkout: event === 'schedule' && ref !== nightlyRef ? nightlyRef : trigger.commit,
    version: nightlyVersion(versions.current, versions.next, trigger.date),
    distTag: 'nightly',
    publish: event === 'schedule',
  };
}

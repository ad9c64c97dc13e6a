import { expect, test } from 'vitest';
import { githubTrigger } from '../src/matrix/github.ts';
import { loadConfig, nextVersion, planRun } from '../src/index.ts';
import { library, repository, temporaryFolder } from './repository.ts';

const { config } = await loadConfig(import.meta.dirname);
const VERSIONS = { current: '1.2.0', next: '1.3.0' };

function plan(event, ref, trigger = {}, versions = {}) {
  const common = { commit: 'abc', date: new Date('2030-04-05T23:59:00Z'), repository: 'Owner/Name' };
  return planRun(config, { event, ref, ...common, ...trigger }, { ...VERSIONS, ...versions });
}
const layersOf = ({ jobs }) => jobs.map(({ layers }) => layers);

test('a pull request checks its commit, and labels add jobs', () => {
  const plain = plan('pull_request', 'refs/pull/7/merge', { labels: ['docs', 'constructor'] });
  expect(plain).toMatchObject({ checkout: 'abc', version: '1.2.0', publish: false });
  expect(plain.jobs).toMatchObject([{ pipeline: 'all', node: '20', container: 'ghcr.io/owner/name/build:latest' }]);
  const labelled = plan('pull_request', 'refs/pull/7/merge', { labels: ['gpu', 'all-platforms'] });
  expect(layersOf(labelled).join(' ')).toMatch(/linux_x86_cuda.*node26,linux_x86.*macos_arm64.*windows_x86/);
  expect(new Set(labelled.jobs.map(({ name }) => name)).size).toBe(labelled.jobs.length);
});

test('a schedule publishes a dated prerelease of the coming version', () => {
  const nightly = { checkout: 'abc', version: '1.3.0-nightly.20300405', distTag: 'nightly', publish: true };
  expect(plan('schedule', 'refs/heads/main')).toMatchObject(nightly);
  expect(plan('schedule', 'refs/heads/main', {}, { next: '1.2.0' }).version).toBe('1.2.1-nightly.20300405');
  expect(plan('schedule', 'refs/heads/other').checkout).toBe('refs/heads/main');
});

test('a tag publishes its version, with no cache', () => {
  const release = plan('push', 'refs/tags/v1.2.0', {}, { tags: ['v1.1.0', 'v1.2.0', 'v2.0.0-rc.0', 'other'] });
  expect(release).toMatchObject({ version: '1.2.0', distTag: 'latest', publish: true });
  expect(layersOf(release).every((layers) => layers.endsWith(',release'))).toBe(true);
  expect(() => plan('push', 'refs/tags/v1.3.0')).toThrow(/tag must be v1\.2\.0.*got refs\/tags\/v1\.3\.0/);
});

test('a release candidate, or a fix to an old line, does not become latest', () => {
  expect(plan('push', 'refs/tags/v2.0.0-rc.0', {}, { current: '2.0.0-rc.0' }).distTag).toBe('next');
  expect(plan('push', 'refs/tags/v1.2.0', {}, { tags: ['v1.10.0'] }).distTag).toBe('release-1.2');
});

test.each([
  ['push', 'refs/heads/main', {}, 'all'],
  ['push', 'refs/heads/release/1.2', {}, 'package'],
  ['workflow_dispatch', 'refs/heads/main', {}, 'package'],
  ['schedule', 'refs/heads/main', { extended: true }, 'simd'],
])('%s on %s with %j builds, but does not publish', (event, ref, trigger, pipeline) => {
  const { jobs, publish } = plan(event, ref, trigger);
  expect(jobs.map((job) => job.pipeline)).toContain(pipeline);
  expect(publish).toBe(false);
});

test('a fork neither builds releases nor pushes images', () => {
  const nothing = { jobs: [], publish: false, image: { push: false } };
  expect(plan('schedule', 'refs/heads/main', { fork: true })).toMatchObject(nothing);
  expect(plan('push', 'refs/tags/v1.2.0', { fork: true })).toMatchObject(nothing);
});

test("a pull request's image is pushed only under its label", () => {
  const image = (labels) => plan('pull_request', 'refs/pull/7/merge', { labels, pullRequest: 7 }).image;
  expect(image([]).push).toBe(false);
  expect(image(['push-image'])).toEqual({ tags: ['ghcr.io/owner/name/build:pr-7'], push: true });
  expect(plan('push', 'refs/heads/main').image).toMatchObject({
    tags: [/latest$/, /1\.2$/].map((tag) => expect.stringMatching(tag)),
    push: true,
  });
});

test('an unknown event is an error', () => {
  expect(() => plan('issue_comment', 'refs/heads/main')).toThrow(/must be one of pull_request.*got issue_comment/);
});

test("labels come from GitHub's event file", async () => {
  const folder = temporaryFolder({ 'event.json': { pull_request: { number: 7, labels: [{ name: 'gpu' }] } } });
  expect(await githubTrigger({ GITHUB_EVENT_PATH: `${folder}/event.json` })).toMatchObject({
    labels: ['gpu'],
    pullRequest: 7,
  });
});

test('the next version is what the changesets give, and all packages must share it', async () => {
  const files = { ...library('a'), ...library('b'), '.changeset/one.md': "---\n'a': minor\n---\n\nMore.\n" };
  const grouped = await repository({}, { ...files, '.changeset/config.json': { fixed: [['a', 'b']] } });
  expect(await nextVersion(grouped)).toBe('1.1.0');
  const apart = await repository({}, { ...files, '.changeset/config.json': {} });
  await expect(nextVersion(apart)).rejects.toThrow(/share one version, got 1\.1\.0, 1\.0\.0/);
});

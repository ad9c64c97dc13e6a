import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaNode } from 'execa';
import { expect, test } from 'vitest';
import {
  formatJUnit,
  formatText,
  jobPage,
  parseLog,
  parseTurboSummary,
  readResults,
  runPipeline,
} from '../src/index.ts';
import { repository, temporaryFolder } from './repository.ts';

const statusesOf = (results) => results.map(({ name, status }) => `${name}: ${status}`);
const output = ({ root }, file) => readFileSync(join(root, 'build_output', file), 'utf8');

async function runSteps(...steps) {
  const workspace = await repository({ variables: { WORD: 'hello', OFF: 0 }, pipelines: { job: steps } });
  return { workspace, results: await runPipeline(workspace, 'job') };
}

test('a pipeline has its page from the start, and stops at the first failure', async () => {
  const { workspace, results } = await runSteps(
    { name: 'Look', run: 'test -f build_output/index.html && test "$WORD" = hello' },
    { name: 'Switched off', if: 'OFF', run: 'false' },
    { name: 'Test (slow)', run: 'seq 100; exit 1' },
    { name: 'Later', run: 'true' },
  );
  expect(statusesOf(results)).toEqual(['Look: passed', 'Test (slow): tests failed', 'Later: skipped']);
  expect(results[1].excerpt).toMatch(/^81\n[^]*\n100$/);
  expect(output(workspace, 'junit.xml')).toContain('tests="3" failures="1" errors="0" skipped="1"');
});

test.each([
  [{ run: 'kill -KILL $$' }, 'unfinished'],
  [{ run: "sh -c 'kill -KILL $$'; true" }, 'unfinished'],
  [{ run: 'echo "$UNDECLARED"', kind: 'build' }, 'build failed'],
])('the step %j is an error', async (step, status) => {
  const { workspace, results } = await runSteps({ name: 'Step', ...step });
  expect(results[0].status).toBe(status);
  expect(output(workspace, 'junit.xml')).toContain('failures="0" errors="1"');
});

test('a log that breaks off shows an unfinished step, with its command and last words', () => {
  const log = '== Start: A\r\n$ make\r\n== End: A (passed, 1.5 s)\r\n== Start: B\r\n$ make test\r\n\x1b[31mhalf way';
  expect(formatText(parseLog(log))).toMatch(
    /^Steps: 2, of which 1 went wrong\n.*passed +1\.5 s {2}A\n.*unfinished +B\n {2}\$ make test\n {2}half way$/,
  );
  expect(statusesOf(parseLog('== Start: A'))).toEqual(['A: unfinished']);
});

test('a Turborepo summary tells a failed build, failed tests and a task that never ended', async () => {
  const task = (name, execution) => ({
    taskId: `app#${name}`,
    task: name,
    command: 'run',
    logFile: 'task.log',
    execution,
  });
  const tasks = [
    task('lint', { startTime: 1000, endTime: 3500, exitCode: 0 }),
    task('build', { exitCode: 2 }),
    task('test', { exitCode: 1 }),
    task('bench', { startTime: 1000, exitCode: null }),
    { ...task('docs'), command: '<NONEXISTENT>' },
  ];
  const results = await parseTurboSummary({ tasks }, temporaryFolder({ 'task.log': 'It broke.\n' }));
  expect(results).toMatchObject([
    { status: 'passed', seconds: 2.5, excerpt: undefined },
    { status: 'build failed', excerpt: 'It broke.' },
    { status: 'tests failed' },
    { status: 'unfinished' },
  ]);
});

test.each([
  ['{"tasks": [', /not whole JSON/],
  ['\uFEFF{}', /has a list of tasks/],
])('the summary %j is refused', async (text, error) => {
  const folder = temporaryFolder({ 'run.json': text });
  await expect(readResults(join(folder, 'run.json'), folder)).rejects.toThrow(error);
});

test('JUnit keeps names and output as text', () => {
  const name = '<a b="c">&amp;&x;';
  const xml = formatJUnit([{ name, status: 'tests failed', excerpt: ']]></failure>\0' }], 'job');
  expect(xml).toContain('name="&lt;a b=&quot;c&quot;>&amp;amp;&amp;x;"');
  expect(xml).toContain(']]&gt;&lt;/failure&gt;\uFFFD</failure>');
});

test('the job page keeps what it is given as text, and links only to the web', () => {
  const page = jobPage({ name: '<script>', commit: '"&', pullRequest: 7, url: 'javascript:alert(1)' });
  expect(page).toContain('<h1>&lt;script&gt;</h1>');
  expect(page).toContain('<dd>7</dd>\n<dt>Commit</dt><dd>&quot;&amp;</dd>');
  expect(page).not.toContain('javascript:');
});

test('the command exits with 1 and a message for a failure, and with 64 for bad usage', async () => {
  const { root } = await repository({ pipelines: { job: [{ name: 'Step', run: 'false' }] } });
  const cli = (...args) =>
    execaNode(join(import.meta.dirname, '../bin/tensorloom-ci.js'), args, {
      cwd: root,
      nodeOptions: [],
      extendEnv: false,
      env: { PATH: process.env.PATH },
      reject: false,
    });
  expect(await cli('run', 'job')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('1 went wrong') });
  expect(await cli('report', 'build_output/script.log')).toMatchObject({
    exitCode: 1,
    stderr: 'error: A report needs --print, --xml or both.',
  });
  expect(await cli('chek')).toMatchObject({ exitCode: 64 });
});

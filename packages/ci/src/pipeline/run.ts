import { appendFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { isOn } from '../config/environment.ts';
import type { PipelineStep } from '../config/schema.ts';
import { lookUp } from '../failure.ts';
import { writeText } from '../files.ts';
import { githubJobFacts } from '../matrix/github.ts';
import { outputFolder } from '../packages/artifacts.ts';
import { STRICT_SHELL, childEnvironment } from '../programs.ts';
import { REPORT_FILES, jobPage } from '../reports/job-page.ts';
import { endMark, startMark } from '../reports/log.ts';
import { statusOfExit, wentWrong, type StepResult } from '../reports/step-result.ts';
import { formatJUnit, readResults } from '../reports/summary.ts';
import { currentCommit } from '../workspace/git.ts';
import type { Workspace } from '../workspace/workspace.ts';

type Write = (output: string | Uint8Array) => void;

async function runStep(
  { root, environment }: Workspace,
  step: PipelineStep,
  write: Write,
): Promise<StepResult['status']> {
  const env = childEnvironment({ env: environment, paths: [join(root, 'node_modules/.bin')] });
  const options = {
    cwd: root,
    env,
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    buffer: false,
    reject: false,
  } as const;
  const child = execa('bash', [...STRICT_SHELL, step.run], options);
  child.all.on('data', write);
  return statusOfExit((await child).exitCode, step.kind === 'build');
}

/**
 * Runs a pipeline's steps in the environment until one goes wrong. The output folder gets a job page first, then the
 * log as it grows, and JUnit last. `echo` gets a copy of the log.
 */
export async function runPipeline(workspace: Workspace, name: string, echo?: Write): Promise<StepResult[]> {
  const { root, config, environment, layers } = workspace;
  const steps = lookUp(config.pipelines, name, 'pipeline').filter((step) => !step.if || isOn(environment, step.if));
  const [page, log, junit] = Object.values(REPORT_FILES).map((file) => outputFolder(workspace, file));
  const facts = { name, layers: layers.join(', '), runner: environment.TLCI_RUNNER, commit: await currentCommit(root) };
  await writeText(page, jobPage({ ...facts, ...(await githubJobFacts(process.env)) }));
  await writeText(log, '');
  await rm(junit, { force: true });

  const write: Write = (output) => {
    appendFileSync(log, output);
    echo?.(output);
  };
  let hasFailed = false;
  for (const step of steps) {
    write(startMark(step.name, step.run));
    const start = performance.now();
    const status: StepResult['status'] = hasFailed ? 'skipped' : await runStep(workspace, step, write);
    write(endMark(step.name, status, (performance.now() - start) / 1000));
    hasFailed ||= wentWrong({ status });
  }
  const results = await readResults(log, root);
  await writeText(junit, formatJUnit(results, name));
  return results;
}

import { basename } from 'node:path';
import { Option, type Command } from 'commander';
import { CiError } from '../failure.ts';
import { writeText } from '../files.ts';
import { githubTrigger, writeGithubOutput } from '../matrix/github.ts';
import { planRun } from '../matrix/plan.ts';
import { runPipeline } from '../pipeline/run.ts';
import { wentWrong } from '../reports/step-result.ts';
import { formatJUnit, formatText, readResults } from '../reports/summary.ts';
import { currentCommit, tags } from '../workspace/git.ts';
import { currentVersion, nextVersion } from '../workspace/versions.ts';
import type { Workspace } from '../workspace/workspace.ts';

interface MatrixOptions {
  event: string;
  ref: string;
  label?: string[];
  extended?: boolean;
}

async function printPlan(workspace: Workspace, { event, ref, label, extended }: MatrixOptions): Promise<void> {
  const { root, config } = workspace;
  const github = await githubTrigger(process.env);
  const [commit, labels] = [await currentCommit(root), label ?? github.labels];
  const versions = { current: currentVersion(workspace), next: await nextVersion(workspace), tags: await tags(root) };
  const plan = planRun(config, { ...github, event, ref, labels, extended, commit, date: new Date() }, versions);
  await writeGithubOutput(plan, process.env);
  console.log(JSON.stringify(plan, null, 2));
}

async function report(file: string, { print, xml }: { print?: boolean; xml?: string }): Promise<void> {
  if (!print && !xml) throw new CiError('A report needs --print, --xml or both.');
  const results = await readResults(file, '.');
  if (results.length === 0) throw new CiError(`${file} shows no steps. Give a job's log, or a Turborepo summary.`);
  if (print) console.log(formatText(results));
  if (xml) await writeText(xml, formatJUnit(results, basename(file)));
}

export function addBuildCommands(program: Command, open: () => Promise<Workspace>): void {
  program
    .command('env')
    .description('print the variables that the layers give, as JSON')
    .action(async () => console.log(JSON.stringify((await open()).environment, null, 2)));

  program
    .command('matrix')
    .description('print the jobs, checkout, version and dist-tag for an event, and whether it publishes')
    .addOption(new Option('--event <name>', 'such as push').env('GITHUB_EVENT_NAME').makeOptionMandatory())
    .addOption(new Option('--ref <ref>', 'such as refs/heads/main').env('GITHUB_REF').makeOptionMandatory())
    .option('--label <labels...>', "the pull request's labels")
    .option('--extended', "the slow jobs, in place of the event's own")
    .action(async (options: MatrixOptions) => printPlan(await open(), options));

  program
    .command('run <pipeline>')
    .description("run a pipeline's steps, and write its log, JUnit and job page")
    .action(async (name: string) => {
      const results = await runPipeline(await open(), name, (output) => process.stdout.write(output));
      console.log(`\n${formatText(results, { excerpts: false })}`);
      if (results.some(wentWrong)) process.exitCode = 1;
    });

  program
    .command('report <file>')
    .description("summarise a job's log, or the JSON of `turbo run --summarize`")
    .option('--print', 'print it as text')
    .option('--xml <file>', 'write it as JUnit')
    .action(report);
}

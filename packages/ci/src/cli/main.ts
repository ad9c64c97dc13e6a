import { Command, CommanderError } from 'commander';
import { CiError } from '../failure.ts';
import { openWorkspace, type Workspace } from '../workspace/workspace.ts';
import { addBuildCommands } from './build-commands.ts';
import { addCheckCommands } from './check-commands.ts';
import { addReleaseCommands } from './release-commands.ts';

const USAGE_EXIT_CODE = 64;

const program = new Command('tensorloom-ci')
  .description('Build environments, checks, reports and releases, from ci.config.yaml')
  .option('--env <layers>', 'the layers of the environment, with commas between', process.env.TLCI ?? '')
  .exitOverride();

function open(): Promise<Workspace> {
  const layers = program
    .opts<{ env: string }>()
    .env.split(',')
    .map((name) => name.trim());
  return openWorkspace('.', { layers: layers.filter(Boolean), caller: process.env, log: console.log });
}

addBuildCommands(program, open);
addCheckCommands(program, open);
addReleaseCommands(program, open);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : USAGE_EXIT_CODE;
  } else if (error instanceof CiError || (error instanceof Error && 'syscall' in error)) {
    console.error(`error: ${error.message}`);
    process.exitCode = error instanceof CiError ? error.exitCode : 1;
  } else {
    throw error;
  }
}

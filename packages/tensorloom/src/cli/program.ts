import { Command, CommanderError } from 'commander';
import { EXIT_CODES, type CliCommand } from './command.ts';
import { bench } from './commands/bench.ts';
import { convert } from './commands/convert.ts';
import { doctor } from './commands/doctor.ts';
import { inspect } from './commands/inspect.ts';
import { run } from './commands/run.ts';
import { installedVersion } from './versions.ts';

const COMMANDS: readonly CliCommand[] = [inspect, run, convert, bench, doctor];

export interface Output {
  out(text: string): void;
  error(text: string): void;
}

const STANDARD_OUTPUT: Output = {
  out: (text) => process.stdout.write(text),
  error: (text) => process.stderr.write(text),
};

function toJson(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value), 2);
}

async function execute(definition: CliCommand, command: Command, output: Output): Promise<number> {
  const options = command.opts<{ json?: boolean }>();
  try {
    const { data, text, failed } = await definition.run(command.args, options as never);
    output.out(`${options.json ? toJson(data) : text}\n`);
    return failed ? EXIT_CODES.failure : EXIT_CODES.success;
  } catch (error) {
    // An error without a code is a fault of ours, and its stack is worth printing.
    if (error instanceof CommanderError || !(error instanceof Error && 'code' in error)) throw error;
    if (options.json) output.out(`${toJson({ error: { code: error.code, message: error.message } })}\n`);
    else output.error(`error: ${error.message}\n`);
    return EXIT_CODES.failure;
  }
}

/** Runs the `tensorloom` command, and gives its exit code. */
export async function runCli(args: readonly string[], output: Output = STANDARD_OUTPUT): Promise<number> {
  let exitCode: number = EXIT_CODES.success;
  const program = new Command('tensorloom')
    .description("TensorFlow's design rebuilt for TypeScript on Node.js")
    .version(installedVersion('tensorloom') ?? 'unknown')
    .configureOutput({ writeOut: output.out, writeErr: output.error })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  for (const definition of COMMANDS) {
    const command = program.command(definition.name).description(definition.summary);
    definition.configure?.(command);
    command.option('--json', 'print the result as JSON').action(async () => {
      exitCode = await execute(definition, command, output);
    });
  }
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT_CODES.success : EXIT_CODES.usage;
  }
}

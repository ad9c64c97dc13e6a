import type { Command } from 'commander';

export const EXIT_CODES = { success: 0, failure: 1, usage: 2 } as const;

/** What a command found or did. The program prints one of the two forms. */
export interface Outcome {
  /** For `--json`. */
  data: unknown;
  /** For people. */
  text: string;
  /** The command ran to its end, but what it found is a failure. */
  failed?: boolean;
}

/** One subcommand. It imports the library inside `run`, so that help is quick and works on a broken install. */
export interface CliCommand<Options = never> {
  name: string;
  summary: string;
  /** Declares arguments and options. `--json` is added to every command. */
  configure?(command: Command): void;
  run(args: string[], options: Options): Promise<Outcome>;
}

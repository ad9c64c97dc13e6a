import { availableParallelism, cpus } from 'node:os';
import { TensorloomError, getThreads, setThreads } from '@tensorloom/core';
import { loadMpiAddon, type MpiAddon } from '../addon.ts';
import { describeLaunch, type Launch } from './launcher.ts';

const FAREWELL = 'the end of its program';
const MAX_NAMED_RANKS = 4;

function openLibrary(addon: MpiAddon, { libraries }: Launch): number {
  const failures = libraries.map(() => '');
  for (const [index, library] of libraries.entries()) {
    try {
      return addon.open(library);
    } catch (error) {
      failures[index] = (error as Error).message;
    }
  }
  const cause = failures.find((failure) => !/no such file/i.test(failure)) ?? failures[0];
  const remedy = 'Install Open MPI or MPICH, or name its library in TENSORLOOM_MPI_LIBRARY.';
  throw new TensorloomError('FailedPrecondition', `MPI must be installed, got none that loads (${cause}). ${remedy}`);
}

/** Ranks that the launcher did not bind to cores would each start a thread for every core. */
function shareCores({ sizeHere = 1 }: Launch): void {
  const cores = availableParallelism();
  if (getThreads() === cores && cores === cpus().length) setThreads(Math.max(1, Math.floor(cores / sizeHere)));
}

function describeDisagreement(purposes: readonly string[]): string {
  const firstRanks = [...new Set(purposes)].slice(0, MAX_NAMED_RANKS).map((purpose) => purposes.indexOf(purpose));
  return firstRanks.map((rank) => `rank ${rank} at ${purposes[rank]}`).join(', and ');
}

/** This process's place among the ranks of an MPI job. */
export class World {
  private static joined: World | undefined;

  readonly rank: number;
  readonly size: number;
  readonly addon: MpiAddon = loadMpiAddon();
  /** After it, the ranks are out of step for good. */
  private failure: TensorloomError | undefined;

  private constructor(timeout: number) {
    const launch = describeLaunch(process.env);
    // Open MPI would otherwise spin while it waits, on a core that the backward pass needs.
    process.env.OMPI_MCA_mpi_yield_when_idle ??= '1';
    const place = Buffer.from(this.finish(openLibrary(this.addon, launch), timeout));
    [this.rank, this.size] = [place.readInt32LE(0), place.readInt32LE(4)];
    if (launch.size !== undefined && launch.size !== this.size) {
      const rule = `MPI must find all ${launch.size} processes that were started, got ${this.size}.`;
      const remedy = "Name the launcher's own library in TENSORLOOM_MPI_LIBRARY, or give srun an --mpi option.";
      throw new TensorloomError('FailedPrecondition', `${rule} ${remedy}`);
    }
    shareCores(launch);
    process.on('exit', (code) => this.leave(code));
  }

  /** MPI starts once in a process. */
  static join(timeout: number): World {
    return (World.joined ??= new World(timeout));
  }

  /** Waits for a job, for up to `timeout` seconds. */
  finish(ticket: number, timeout: number): Uint8Array {
    if (this.failure !== undefined) throw this.failure;
    let outcome: ReturnType<MpiAddon['finish']>;
    try {
      outcome = this.addon.finish(ticket, timeout);
    } catch (cause) {
      const reason = `every worker must stay reachable, got a failure in ${(cause as Error).message}.`;
      throw (this.failure = new TensorloomError('Unavailable', reason, { cause }));
    }
    if (outcome === null) {
      const reason = `every worker must answer within ${timeout} s, got silence. One has died or stalled, or needs a longer timeout.`;
      throw (this.failure = new TensorloomError('DeadlineExceeded', reason));
    }
    if (!Array.isArray(outcome)) return outcome;
    const rule = 'every worker must run the same steps on the same shapes';
    throw new TensorloomError('FailedPrecondition', `${rule}, got ${describeDisagreement(outcome)}.`);
  }

  /** A process that fails leaves without a word, on which the launcher ends the others. */
  private leave(code: number): void {
    if (code !== 0 || this.failure !== undefined) {
      process.exitCode = code || 1;
      return;
    }
    // A rank that still wants a collective is told that this one has ended. The chief may take long, so there is no limit.
    while (Array.isArray(this.addon.finish(this.addon.broadcast(FAREWELL, []), 0)));
    this.addon.finish(this.addon.close(), 0);
  }
}

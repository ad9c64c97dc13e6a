import { parseArgs } from 'node:util';
import { PEERS, WORKLOAD_NAMES, type WorkloadName } from './measurement.ts';

export const USAGE = `usage: pnpm bench [WORKLOAD ...] [options]

  WORKLOAD        ${WORKLOAD_NAMES.join(', ')} (default: all)
  --peers A,B     ${PEERS.join(', ')}, or none (default: all)
  --python PATH   a Python with bench/peers/requirements.txt installed (default: python3)
  --rounds N      how many times each is timed (default: 3)
  --json FILE     also write the hardware, the summary and every run there

PEER_SECONDS sets how long one process is timed (default: 2).`;

export interface Options {
  workloads: WorkloadName[];
  peers: string[];
  python: string;
  rounds: number;
  json?: string;
  help: boolean;
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      peers: { type: 'string', default: PEERS.join(',') },
      python: { type: 'string', default: 'python3' },
      rounds: { type: 'string', default: '3' },
      json: { type: 'string' },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  const rounds = Number(values.rounds);
  if (!Number.isInteger(rounds) || rounds < 1) {
    throw new Error(`--rounds must be a positive integer, got '${values.rounds}'.`);
  }
  const peers = values.peers === 'none' ? [] : choose('peer', values.peers.split(','), PEERS);
  return { ...values, workloads: chooseWorkloads(positionals), peers, rounds };
}

/** The named workloads, or all of them if none is named. */
export function chooseWorkloads(names: string[]): WorkloadName[] {
  return names.length > 0 ? choose('workload', names, WORKLOAD_NAMES) : [...WORKLOAD_NAMES];
}

function choose<Name extends string>(kind: string, names: string[], known: readonly Name[]): Name[] {
  return [...new Set(names)].map((name) => {
    const match = known.find((candidate) => candidate === name.trim());
    if (!match) throw new Error(`A ${kind} must be one of ${known.join(', ')}, got '${name}'.`);
    return match;
  });
}

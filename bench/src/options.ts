import { parseArgs } from 'node:util';
import { INFERENCE_NAMES, OTHER_NAMES, PEERS, WORKLOAD_NAMES, type Mode } from './measurement.ts';

const REFERENCE_NAMES = [...WORKLOAD_NAMES, ...INFERENCE_NAMES];

export const USAGE = `usage: pnpm bench [WORKLOAD ...] [options]

  WORKLOAD        ${REFERENCE_NAMES.join(', ')} (default: all these)
                  ${OTHER_NAMES.join(', ')}
  --peers A,B     ${PEERS.join(', ')}, or none (default: all)
  --python PATH   a Python with bench/peers/requirements.txt installed (default: python3)
  --rounds N      how many times each is timed (default: 3)
  --eager         run our steps with no tf.function
  --threads N     give us so many threads
  --avx2          keep everyone but ONNX Runtime, which has no such switch, from using AVX-512
  --json FILE     also write the hardware, the summary and every run there
  --chart FILE    also draw the speed-ups there, as an SVG

PEER_SECONDS sets how long one process is timed (default: 2).`;

export interface Options {
  workloads: string[];
  mode: Mode;
  avx2: boolean;
  chart?: string;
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
      eager: { type: 'boolean', default: false },
      threads: { type: 'string' },
      avx2: { type: 'boolean', default: false },
      json: { type: 'string' },
      chart: { type: 'string' },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  const rounds = Number(values.rounds);
  if (!Number.isInteger(rounds) || rounds < 1) {
    throw new Error(`--rounds must be a positive integer, got '${values.rounds}'.`);
  }
  const peers = values.peers === 'none' ? [] : choose('peer', values.peers.split(','), PEERS);
  const { eager, threads, ...others } = values;
  const mode = { eager, threads: threads === undefined ? undefined : Number(threads) };
  return { ...others, workloads: chooseWorkloads(positionals), mode, peers, rounds };
}

function chooseWorkloads(names: string[]): string[] {
  return names.length > 0 ? choose('workload', names, [...REFERENCE_NAMES, ...OTHER_NAMES]) : REFERENCE_NAMES;
}

function choose<Name extends string>(kind: string, names: string[], known: readonly Name[]): Name[] {
  return [...new Set(names)].map((name) => {
    const match = known.find((candidate) => candidate === name.trim());
    if (!match) throw new Error(`A ${kind} must be one of ${known.join(', ')}, got '${name}'.`);
    return match;
  });
}
